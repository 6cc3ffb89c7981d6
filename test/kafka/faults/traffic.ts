import avro from 'avsc';
import type { Log, Write } from '../../../src/runtime/log.js';
import { seeded } from './random.js';

const ORGS = ['org-a', 'org-b', 'org-c', 'org-d', 'org-e', 'org-f'];
const SOURCES = Array.from({ length: 8 }, (_, index) => `source-${index}`);
const START_MS = Date.UTC(2026, 0, 1);

/** One made-up record. `serial` is in its bytes, and in no hash: it tells a repeat from a duplicated record. */
export interface Sent {
  serial: number;
  signal?: { org: string; source: string; url: string; title: string; at: number };
  /** Its subject's KILL had been acknowledged by the log before it was sent. */
  isAfterKill?: boolean;
}

/**
 * Made-up traffic whose outcome does not depend on the order in which partitions are read: titles share no word, and
 * everything happens within one hour of event time. It lands in any partition, as JSON or Avro, and some is corrupt.
 */
export class Traffic {
  readonly sent: Sent[] = [];
  readonly killed = new Set<string>();
  private readonly random;
  private pages = 0;
  private writer;

  constructor(
    seed: string,
    private readonly log: Log,
    private readonly registry,
  ) {
    this.random = seeded(`traffic ${seed}`);
    this.changeSchema();
  }

  /** From now on Avro records name a schema that no stage has looked up yet. */
  changeSchema() {
    const texts = ['org', 'source', 'url', 'title', 'actor'].map((name) => ({ name, type: 'string' }));
    const fields = [...texts, { name: 'at', type: 'long' }];
    const schema = { type: 'record', name: `Version${this.registry.schemas.length}`, fields };
    const header = Buffer.alloc(5);
    header.writeInt32BE(this.registry.add({ schema: JSON.stringify(schema) }), 1);
    this.writer = { header, type: avro.Type.forSchema(schema) };
  }

  async send(count: number) {
    const { below } = this.random;
    const batch = Array.from({ length: count }, () => {
      if (below(100) === 0) return undefined;
      // Half are new pages; the others repeat a recent or an old one, perhaps from another source.
      const page = below(2) === 0 ? this.pages++ : this.pages - below(1 + (below(2) ? 50 : this.pages));
      return signalOf(Math.max(0, page), this.random.pick(SOURCES.slice(0, below(2) ? 1 : undefined)));
    });
    await this.publish(batch);
  }

  /** Kills a page that is on its way to the board, there already, or not yet seen, then sends it again. */
  async kill() {
    const signal = signalOf(Math.max(0, this.pages + 20 - this.random.below(100)), this.random.pick(SOURCES));
    const decision = { org: signal.org, subject: signal.url, decision: 'KILL', at: new Date(START_MS) };
    const value = Buffer.from(JSON.stringify({ type: 'decision', ...decision }));
    await this.log.append([{ topic: 'kill-decisions', partition: 0, records: [{ key: null, value }] }]);
    this.killed.add(signal.url);
    await this.publish([signal]);
  }

  /** Sends each signal again, as it was and from a new source. Only a store that forgot nothing treats them rightly. */
  async probe(source: string) {
    const signals = [...new Map(this.sent.map(({ signal }) => [`${signal?.url} ${signal?.source}`, signal])).values()];
    const pages = [...new Map(signals.map((signal) => [signal?.url, signal && { ...signal, source }])).values()];
    await this.publish([...signals, ...pages]);
  }

  private async publish(signals: Sent['signal'][]) {
    const writes: Write[] = Array.from({ length: this.log.partitions }, (_, partition) => ({
      topic: 'signals',
      partition,
      records: [],
    }));
    for (const signal of signals) {
      const serial = this.sent.length;
      this.sent.push({ serial, signal, isAfterKill: signal && this.killed.has(signal.url) });
      this.random.pick(writes).records.push({ key: null, value: this.encode(signal, `serial-${serial}-`) });
    }
    await this.log.append(writes);
  }

  private encode(signal: Sent['signal'], actor: string) {
    if (!signal) return Buffer.from(`{"corrupt ${actor}`);
    if (this.random.below(2)) return Buffer.from(JSON.stringify({ ...signal, actor, at: new Date(signal.at) }));
    return Buffer.concat([this.writer.header, this.writer.type.toBuffer({ ...signal, actor })]);
  }
}

function signalOf(page: number, source: string) {
  const letters = String(page).replace(/\d/g, (digit) => 'bcdfghjkmp'[Number(digit)]);
  const title = ['alpha', 'bravo', 'delta', 'tango'].map((word) => word + letters).join(' ');
  const at = START_MS + 1000 + (page % 3000) * 1000;
  return { org: ORGS[page % ORGS.length], source, url: `https://example.com/${letters}`, title, at };
}
