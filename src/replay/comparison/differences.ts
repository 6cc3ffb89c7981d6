import type { Verdict } from '../../events/verdict.js';
import { iso } from '../../runtime/time.js';
import type { Difference, Example } from '../report.js';
import { addTo } from './figures.js';

const EXAMPLES_PER_GATE = 5;

/** Why a signal has no card on one side. */
export interface Block {
  gate: string;
  reason: string | null;
  /** The card that it is listed on there. */
  card: string | null;
}

export type Seen = Pick<Verdict, 'at' | 'source' | 'subject' | 'url' | 'title'>;
export type CardFinder = (card: string | null, subject: string) => Promise<Example['listedOn']>;

/** Counts the cards that only one side queues, by the gate that holds them back on the other. */
export class Differences {
  private readonly counts = new Map<string, number>();
  private readonly examples: Example[] = [];
  private readonly picked: { seen: Seen; block: Block }[] = [];

  add(seen: Seen, block: Block): void {
    addTo(this.counts, block.gate);
    if ((this.counts.get(block.gate) as number) <= EXAMPLES_PER_GATE) this.picked.push({ seen, block });
  }

  /** Call it after each move: a card that is queued again shows another title. */
  async describe(find: CardFinder): Promise<void> {
    for (const { seen, block } of this.picked.splice(0)) this.examples.push(await exampleOf(seen, block, find));
  }

  report(): Difference {
    const gates = [...this.counts].sort(([, a], [, b]) => b - a);
    return {
      count: gates.reduce((sum, [, count]) => sum + count, 0),
      byGate: Object.fromEntries(gates),
      examples: gates.flatMap(([gate]) => this.examples.filter((example) => example.gate === gate)),
    };
  }
}

export async function exampleOf(seen: Seen, { gate, reason, card }: Block, find: CardFinder): Promise<Example> {
  const { at, source, url, title } = seen;
  const subject = seen.subject as string;
  return { at: iso(at), source, subject, url, title, gate, reason, listedOn: await find(card, subject) };
}
