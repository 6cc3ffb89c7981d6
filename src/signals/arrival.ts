import type { Policy } from '../../topology/policies.js';
import type { Signal } from '../events/signal.js';
import { type Identity, identify } from '../identity/subject.js';
import { type Title, titleOf } from '../identity/title.js';
import type { Position } from '../runtime/schema/fields.js';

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
