import { silentLogger } from '../../runtime/logger.js';
import { boundedFetch } from '../../services/http.js';
import { connect } from '../connect.js';
import { type Check, type Patient, skipped } from './check.js';

export function logChecks({ connection, stop }: Patient): Check[] {
  const { kafka, data, registry } = connection;
  async function openLog() {
    const { log } = await connect({ ...connection, registry: null }, silentLogger);
    await log.close();
    return kafka
      ? `Kafka at ${kafka.brokers.join(', ')}, ${log.partitions} partitions a topic`
      : `embedded, in ${data}`;
  }
  async function listSubjects() {
    const reply = await boundedFetch(`${registry?.replace(/\/+$/, '')}/subjects`, { signal: stop });
    if (!reply.ok) throw new Error(`it answered ${reply.status}`);
    const subjects = await reply.json().catch(() => null);
    if (!Array.isArray(subjects)) throw new Error('this is not a schema registry');
    return `${subjects.length} subjects`;
  }
  return [
    { name: 'log', run: openLog },
    registry ? { name: 'registry', run: listSubjects } : skipped('registry', 'none is set'),
  ];
}
