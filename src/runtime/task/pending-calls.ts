import * as z from 'zod';
import { json, type Position, record, time } from '../schema/fields.js';
import type { Input, Service, Task } from '../stage.js';
import { table } from '../state/stores.js';
import { topic } from '../topic.js';

export interface PendingCall {
  service: string;
  request: unknown;
  /** The input that caused it, which is not settled until the call is answered. */
  origin: Position;
  /** The attempt whose first part has come. No other attempt counts from then on. */
  attempt: string | null;
}

const CallAnswer = record('CallAnswer', 'The answer to an outside call, or one part of it.', {
  call: z.string(),
  service: z.string(),
  attempt: z.string(),
  at: time,
  isLastPart: z.boolean(),
  answer: json,
});
export type CallAnswer = z.output<typeof CallAnswer>;

export const pendingCalls = table<PendingCall>('calls', { isResident: true });
const callsMade = table<number>('calls-made', { isResident: true });
export const callStores = [pendingCalls, callsMade];

export function addPendingCall(task: Task, call: PendingCall): void {
  const made = (task.get(callsMade, '') ?? 0) + 1;
  task.set(callsMade, '', made);
  // Padded, so that calls are listed, and so started, in the order that they were made.
  task.set(pendingCalls, String(made).padStart(12, '0'), call);
}

/** Forgets the calls whose requests match. One that is waiting is never made, and one in flight is stopped. */
export function abandonCalls(task: Task, matches: (request: unknown) => boolean): void {
  for (const [id, { request }] of task.entries(pendingCalls)) if (matches(request)) task.delete(pendingCalls, id);
}

/** Hands each answer to its service's step. The first answer to a call wins. */
export function answersInput(stage: string, services: Service[]): Input<CallAnswer, CallAnswer> {
  const accept = ({ call, attempt, isLastPart }: CallAnswer, task: Task): PendingCall | null => {
    const pending = task.get(pendingCalls, call);
    if (!pending || (pending.attempt ?? attempt) !== attempt) return null;
    if (isLastPart) task.delete(pendingCalls, call);
    else task.set(pendingCalls, call, { ...pending, attempt });
    return pending;
  };
  return {
    topic: topic(`${stage}-answers`, CallAnswer),
    step(part, task, from) {
      const pending = accept(part, task);
      if (!pending) return;
      const answered = {
        request: pending.request,
        answer: JSON.parse(part.answer),
        at: part.at,
        isLastPart: part.isLastPart,
      };
      serviceNamed(services, pending.service).step(answered, task, from);
    },
    recover: accept,
  };
}

export function serviceNamed(services: Service[], name: string): Service {
  const service = services.find((each) => each.name === name);
  if (!service) throw new Error(`the stage does not declare the service ${name}`);
  return service;
}
