// Judges a run with none of Sluice's code: Kafka's Java client reads the topics, and avsc decodes them with the
// published schemas.
import { readFileSync } from 'node:fs';
import avro from 'avsc';
import { javaWithKafka } from '../../support/kafka/cluster.js';
import { run } from '../../support/kafka/java.js';
import type { Sent } from './traffic.js';

const SCHEMAS = { verdicts: 'Verdict', 'dead-letters': 'DeadLetter', 'board-queue': 'Card', cards: 'Card' };

export async function readOutcome(brokers: string[], prefix: string) {
  const topics = ['signals', ...Object.keys(SCHEMAS)];
  const command = [...(await javaWithKafka()), 'test/fixtures/kafka/Dump.java', brokers.join()];
  const { stdout } = await run('java', [...command, ...topics.map((topic) => prefix + topic)], { maxBuffer: 1 << 29 });
  const types = Object.fromEntries(
    Object.entries(SCHEMAS).map(([topic, name]) => [
      topic,
      avro.Type.forSchema(JSON.parse(readFileSync(`schemas/${name}.avsc`, 'utf8'))),
    ]),
  );
  const outcome = Object.fromEntries(topics.map((topic) => [topic, []]));
  for (const line of stdout.split('\n').filter(Boolean)) {
    const [name, partition, offset, base64] = line.split(' ');
    const [topic, bytes] = [name.slice(prefix.length), Buffer.from(base64, 'base64')];
    if (topic === 'signals') {
      outcome.signals.push({ partition, offset, serial: Number(/serial-(\d+)-/.exec(bytes.toString('latin1'))[1]) });
    }
    for (let at = 0; topic !== 'signals' && at < bytes.length; ) {
      // Confluent's header has 5 bytes, and that of Avro's single objects 10.
      const { value, offset: end } = types[topic].decode(bytes, at + (bytes[at] === 0 ? 5 : 10));
      outcome[topic].push(value);
      at = end;
    }
  }
  return outcome;
}

/** Everything that is wrong with the outcome. */
export function faultsIn(outcome, sent: Sent[], killed: Set<string>): string[] {
  const faults: string[] = [];
  const expect = (what: string, actual: unknown, wanted: unknown) => {
    if (String(actual) !== String(wanted)) faults.push(`${what}: ${actual}, not ${wanted}`);
  };
  const place = ({ partition, offset }) => `${partition}/${offset}`;
  const copies = group(outcome.signals, (record) => record.serial);
  const verdicts = outcome.verdicts.filter((verdict) => verdict.kind === 'signal');
  const endings = group([...verdicts, ...outcome['dead-letters']], (ending) => place(ending.position));
  const endingOf = ({ serial }: Sent) => endings.get(place(copies.get(serial)?.[0] ?? {}))?.[0];
  const fateOf = (input: Sent) => endingOf(input)?.gate ?? endingOf(input)?.outcome ?? 'dead letter';

  expect('verdicts and dead letters', verdicts.length + outcome['dead-letters'].length, sent.length);
  for (const input of sent) {
    const records = copies.get(input.serial) ?? [];
    expect(`copies of input ${input.serial}`, records.length, 1);
    expect(`endings of input ${input.serial}`, endings.get(place(records[0] ?? {}))?.length, 1);
    expect(`input ${input.serial} is a dead letter`, fateOf(input) === 'dead letter', !input.signal);
    if (input.isAfterKill) expect(`input ${input.serial}, sent after its KILL`, fateOf(input), 'kill-list');
  }

  const queued = group(outcome['board-queue'], (card) => card.url);
  const cards = new Map(outcome.cards.map((card) => [card.url, card]));
  const pages = group(
    sent.filter((input) => input.signal),
    (input) => input.signal.url,
  );
  for (const [url, inputs] of pages) {
    const fates = inputs.map(fateOf);
    const opened = fates.filter((fate) => fate === 'queued').length;
    expect(`cards queued for ${url}`, queued.get(url)?.length ?? 0, opened);
    if (killed.has(url)) {
      expect(`${url}, killed, was queued twice`, opened > 1, false);
      if (opened) expect(`status of ${url}`, cards.get(url)?.status, 'killed');
      continue;
    }
    // What an unbroken run gives: each source passes ingest once, the first opens the card, the others are sightings.
    const sources = new Set(inputs.map((input) => input.signal.source)).size;
    expect(`cards opened for ${url}`, opened, 1);
    expect(`repeats of ${url}`, fates.filter((fate) => fate === 'ingest-dedup').length, inputs.length - sources);
    expect(`sightings of ${url}`, cards.get(url)?.sightingCount, sources);
  }
  expect(
    'cards for pages that were never sent',
    [...queued.keys()].filter((url) => !pages.has(url)),
    [],
  );
  return faults;
}

function group(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
