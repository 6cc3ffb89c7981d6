import type { Task } from '../runtime/stage.js';
import { link, noteIssueChange, noteRejectedUpdate, noteUpdate } from './issues.js';
import type { DeliveryAnswer, DeliveryRequest } from './jobs.js';
import { keyAt, type Parcel, parcelKey, parcels, places } from './waiting.js';

/** What a receiver's answer means for the cards that the call was about. */
export function takeResult(task: Task, request: DeliveryRequest, answer: DeliveryAnswer, at: number): void {
  const { org, name, job } = request;
  const { failure, issue, changes = [] } = answer;
  const parcelOf = (card: string) => task.get(parcels, parcelKey(org, card)) as Parcel;
  for (const change of changes) noteIssueChange(task, request, change, at);
  if (job.action === 'update' && !failure) noteUpdate(task, request, parcelOf(job.card).card, job.state, at);
  if (job.action === 'update' && failure?.isRejection) noteRejectedUpdate(task, request, job.card, at);
  if (job.action !== 'send') return;

  task.need(
    parcels,
    job.items.map(({ id }) => parcelKey(org, id)),
  );
  for (const { id } of job.items) {
    const key = keyAt(request, id);
    if (failure) {
      const place = task.get(places, key);
      const rejectedAt = failure.isRejection ? at : null;
      if (place) task.set(places, key, { ...place, failures: place.failures + 1, rejectedAt });
      continue;
    }
    const { card, owedTo } = parcelOf(id);
    task.set(parcels, parcelKey(org, id), { card, owedTo: owedTo.filter((each) => each !== name) });
    task.delete(places, key);
    if (issue) link(task, request, card, issue, at);
  }
}
