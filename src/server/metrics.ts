import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { StageStatus } from '../app/status.js';
import type { Observation } from '../runtime/environment.js';
import type { Count } from '../runtime/system-topics.js';
import { SECOND_MS } from '../runtime/time.js';

const BUCKETS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
/** The counters that `counterOf` names. */
const VERDICT = /^(signal|source|decision)s\.(dropped|queued|admitted|applied)(?:\.(.+))?$/;

/** What this process has done since it started, for Prometheus. Only committed work is counted. */
export class Metrics {
  readonly registry = new Registry();
  private readonly verdicts = this.counter('verdicts', 'Verdicts reached.', ['org', 'kind', 'outcome', 'gate']);
  private readonly named = new Map([
    ['signals.in', this.counter('signals', 'Signals met by the first gate.', ['org'])],
    ['sources.in', this.counter('scan_requests', 'Scan requests met by the first gate.', ['org'])],
    ['llm.calls', this.counter('llm_calls', 'LLM calls answered.', ['org'])],
    ['llm.tokens', this.counter('llm_tokens', 'LLM tokens spent.', ['org'])],
    ['llm.usd', this.counter('llm_spend_usd', 'US dollars spent on models with a known price.', ['org'])],
  ]);
  private readonly others = this.counter('counted', 'Whatever else the stages count.', ['org', 'name']);
  private readonly records = this.counter('records', 'Input records processed.', ['stage']);
  private readonly commits = this.histogram('commit_seconds', 'The time that a commit takes.', ['stage']);
  private readonly requests = this.histogram('http_request_seconds', 'Time to answer.', ['method', 'route', 'status']);
  private readonly lag = this.gauge('lag_offsets', 'Offsets not yet settled by any process.', ['stage', 'topic']);
  private readonly logUp = this.gauge('log_up', 'Whether the log answered this scrape.', []);
  private readonly running = this.taskGauge('task_running', '1 if the task runs here, 0 while it restores.');
  private readonly restoreLeft = this.taskGauge('restore_remaining_offsets', 'Changelog offsets left to restore.');
  private readonly restoreTime = this.taskGauge('restore_seconds', "The time that the task's restore took.");

  constructor() {
    // Sampled every 10 ms, as by default, the event loop's delay would be half of an idle stage's work.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
  }

  observe(observation: Observation): void {
    const { stage, partition } = observation;
    const task = { stage, partition };
    switch (observation.type) {
      case 'restoring':
        this.running.set(task, 0);
        this.restoreLeft.set(task, Math.max(0, observation.total - observation.done));
        break;
      case 'running':
        this.running.set(task, 1);
        this.restoreLeft.set(task, 0);
        this.restoreTime.set(task, observation.restoreMs / SECOND_MS);
        break;
      case 'committed':
        this.commits.observe({ stage }, observation.commitMs / SECOND_MS);
        this.records.inc({ stage }, observation.records);
        this.count(observation.counts);
        break;
      case 'stopped':
        for (const gauge of [this.running, this.restoreLeft, this.restoreTime]) gauge.remove(task);
    }
  }

  observeRequest(labels: { method: string; route: string; status: number }, ms: number): void {
    this.requests.observe(labels, ms / SECOND_MS);
  }

  /** With no word from the log, lag is left out: an old figure would pass for a true one. */
  render(statuses: StageStatus[] | null): Promise<string> {
    this.logUp.set(statuses ? 1 : 0);
    this.lag.reset();
    for (const { stage, lag } of statuses ?? [])
      for (const [topic, offsets] of Object.entries(lag)) this.lag.set({ stage, topic }, offsets);
    return this.registry.metrics();
  }

  private count(counts: Count[]): void {
    for (const { org, name, amount } of counts) {
      // A Prometheus counter only rises.
      if (!(amount > 0)) continue;
      const [, kind, outcome, gate = ''] = VERDICT.exec(name) ?? [];
      const own = this.named.get(name);
      if (kind) this.verdicts.inc({ org, kind, outcome, gate }, amount);
      else if (own) own.inc({ org }, amount);
      else this.others.inc({ org, name }, amount);
    }
  }

  private counter<Label extends string>(name: string, help: string, labelNames: Label[]) {
    return new Counter({ name: `sluice_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  private gauge<Label extends string>(name: string, help: string, labelNames: Label[]) {
    return new Gauge({ name: `sluice_${name}`, help, labelNames, registers: [this.registry] });
  }

  private taskGauge(name: string, help: string) {
    return this.gauge(name, help, ['stage', 'partition']);
  }

  private histogram<Label extends string>(name: string, help: string, labelNames: Label[]) {
    const registers = [this.registry];
    return new Histogram({ name: `sluice_${name}`, help, labelNames, buckets: BUCKETS_SECONDS, registers });
  }
}
