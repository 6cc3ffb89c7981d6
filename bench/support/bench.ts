import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCluster } from '../../test/support/kafka/cluster.js';
import type { Observation } from './stream.js';

/** What the suites share: the input, a scratch folder and a broker. */
export class Bench {
  private readonly folder = mkdtempSync(join(tmpdir(), 'sluice-bench-'));
  private cluster: Awaited<ReturnType<typeof startCluster>> | undefined;
  private names = 0;

  constructor(
    readonly stream: Observation[],
    readonly rounds: number,
    /** How many times the stream the large inputs are. */
    readonly copies: number,
  ) {}

  /** A name that nothing has had, for a prefix or a file. */
  name(): string {
    return `b${this.names++}.`;
  }

  path(): string {
    return join(this.folder, `${this.name()}data`);
  }

  /** One real broker on this machine, started when first needed. */
  async brokers(): Promise<string[]> {
    this.cluster ??= await startCluster({
      javaFlags: ['-Xmx1g'],
      settings: () => ({ 'log.index.size.max.bytes': 10 << 20, 'log.cleaner.backoff.ms': 15_000 }),
    });
    return this.cluster.brokers;
  }

  /** An idle broker still takes memory and a little time. */
  async stopBroker(): Promise<void> {
    await this.cluster?.stop();
    this.cluster = undefined;
  }

  async close(): Promise<void> {
    await this.stopBroker();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
