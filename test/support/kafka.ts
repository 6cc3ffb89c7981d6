import { randomBytes } from 'node:crypto';
import { inject } from 'vitest';

/** For `describe.skipIf(!canStartKafka)`, around tests that start a cluster of their own. */
export const canStartKafka: boolean = inject('canStartKafka');

/** For `describe.skipIf(!hasKafka)`. Always true in CI. */
export const hasKafka = canStartKafka || Boolean(process.env.SLUICE_TEST_BROKERS);

/** A prefix of its own on the broker that all tests of a run share. `args` says the same to the command line. */
export async function freshKafka() {
  const response = await fetch(inject('kafkaStarter'));
  const list = await response.text();
  if (!response.ok) throw new Error(list);
  const prefix = `test-${randomBytes(4).toString('hex')}.`;
  return { brokers: list.split(','), prefix, args: ['--brokers', list, '--prefix', prefix] };
}
