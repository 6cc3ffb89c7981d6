import type { DeliveryConfig } from '../../config/deliveries.js';
import type { Item } from '../../delivery/item.js';
import type { DeliveryAnswer, DeliveryFailure, DeliveryRequest, Job } from '../../delivery/jobs.js';
import type { CallContext } from '../../runtime/environment.js';
import { messageOf } from '../../runtime/errors.js';
import type { Logger } from '../../runtime/logger.js';
import { redact } from '../redact.js';
import { addToDigest } from './digest.js';
import { Paperclip } from './paperclip.js';
import { type Means, Refused } from './post.js';
import { sendToSlack } from './slack.js';
import { sendToWebhook } from './webhook.js';

/** Whatever goes wrong is in the answer, so that no receiver can hold up a run. */
export function deliveryPerformer(
  configsOf: (org: string) => DeliveryConfig[],
  local: Omit<Means, 'stop'>,
  logger: Logger,
) {
  return async ({ org, name, job }: DeliveryRequest, { stop }: CallContext): Promise<DeliveryAnswer> => {
    const config = configsOf(org).find((each) => each.name === name);
    const answer = await perform(config, job, { ...local, stop }).catch((error) => ({ failure: failureOf(error) }));
    stop.throwIfAborted();
    if (answer.failure)
      logger.warn({ delivery: name, cause: answer.failure.reason }, 'a delivery failed, and will be tried again');
    return answer;
  };
}

async function perform(config: DeliveryConfig | undefined, job: Job, means: Means): Promise<DeliveryAnswer> {
  if (!config) throw new Error('it is not in the config of the process that runs the deliver stage');
  if (config.type === 'paperclip') return performInPaperclip(new Paperclip(config, means), job);
  if (job.action !== 'send') throw new Error('it is no longer a Paperclip delivery');
  if (config.type === 'slack') await sendToSlack(config, job.items, means);
  else if (config.type === 'webhook') await sendToWebhook(config, job.items[0] as Item, means);
  else await addToDigest(config, job.items, job.date, means);
  return {};
}

async function performInPaperclip(paperclip: Paperclip, job: Job): Promise<DeliveryAnswer> {
  if (job.action === 'send') return { issue: await paperclip.create(job.items[0] as Item) };
  if (job.action === 'update') return paperclip.update(job).then(() => ({}));
  const polls = await Promise.allSettled(job.issues.map((issue) => paperclip.poll(issue)));
  const changes = polls.flatMap((poll) => (poll.status === 'fulfilled' && poll.value) || []);
  const errors = polls.flatMap((poll) => (poll.status === 'rejected' ? [poll.reason] : []));
  if (errors.length === 0) return { changes };
  // Some issues that cannot be read must not hide the decisions on the rest.
  return { changes, failure: { ...failureOf(errors[0]), isRejection: errors.length < polls.length } };
}

export function failureOf(error: unknown): DeliveryFailure {
  if (error instanceof Refused) return error.failure;
  return { reason: redact(messageOf(error), []), isRejection: false, retryAfterMs: 0 };
}
