import { TOPICS } from '../../topology/stages.js';
import { killDecisions } from '../../topology/topics.js';
import { UsageError } from '../runtime/errors.js';
import { readTopic } from '../runtime/read-topic.js';
import { presenter } from '../runtime/schema/presenter.js';
import type { Session } from './session.js';

export async function* exportTopic(session: Session, name: string): AsyncGenerator<Record<string, unknown>[]> {
  const topic = TOPICS.find((each) => each.name === name);
  if (!topic)
    throw new UsageError(
      `there is no topic ${name}; there are: ${TOPICS.map((each) => each.name)
        .sort()
        .join(', ')}`,
    );
  const show = presenter(topic.definition);
  // With its type, an exported decision can be published again among other events.
  const type = topic === killDecisions ? { type: 'decision' } : null;
  for await (const stored of readTopic(session, topic)) {
    const events = stored.map(({ event }) => ({ ...type, ...show(event as never) }) as Record<string, unknown>);
    yield session.isOrgNamed
      ? events.filter(({ org }) => org === session.org || org === null || org === undefined)
      : events;
  }
}
