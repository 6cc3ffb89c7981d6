import type { Policy } from '../../topology/policies.js';
import { titles } from '../board/titles.js';
import { cycleOf } from '../events/cycle.js';
import type { Signal } from '../events/signal.js';
import { type Identity, identify } from '../identity/subject.js';
import { type Title, titleOf } from '../identity/title.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';

/** A signal at the gates. What costs time to work out is worked out only if a gate asks. */
export class Arrival {
  private knownTitle: Title | undefined;

  constructor(
    readonly signal: Signal,
    readonly position: Position,
    readonly policy: Policy,
    private knownIdentity?: Identity,
  ) {}

  get identity(): Identity {
    this.knownIdentity ??= identify(this.signal);
    return this.knownIdentity;
  }

  get title(): Title {
    this.knownTitle ??= titleOf(this.signal.title ?? '', this.identity);
    return this.knownTitle;
  }
}

/** Lets later signals with a like title find the card. */
export function indexTitle(task: Task, { signal, identity, title, position }: Arrival, card: string): void {
  const { org, title: text, at } = signal;
  if (text === null || title.words.length === 0) return;
  task.append(titles, org, at, {
    text,
    host: identity.host,
    repo: identity.repo,
    card,
    cycle: cycleOf(signal),
    at,
    position,
    title,
  });
}
