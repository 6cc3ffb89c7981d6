import type { Policy } from '../../topology/policies.js';
import type { Settings } from '../config/config.js';
import type { Control } from '../events/control.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';

export interface Given<Body, Org> {
  org: Org;
  at: number;
  body: Body;
}

export interface OrderHandler {
  type: string;
  step(given: Given<unknown, string | null>, task: Task, from: Position): void;
}

/** One type of event on the control topic. Its body is JSON. */
export class Order<Body, Org extends string | null = string> {
  constructor(readonly type: string) {}

  event(org: Org, at: number, body: Body): Control {
    return { type: this.type, org, at, body: JSON.stringify(body) };
  }

  /** Every task of the stage gets every order: check `task.owns` before acting on one. */
  handle(step: (given: Given<Body, Org>, task: Task, from: Position) => void): OrderHandler {
    return { type: this.type, step };
  }
}

/** With no org, it is the policy of every org that has none of its own. */
export const applyPolicy = new Order<Policy, string | null>('policy');
export const configure = new Order<Settings>('settings');
/** How long the whole log keeps its history. No stage acts on it: whichever process does upkeep does. */
export const retain = new Order<{ days: number | null }, null>('retention');
/** The only clock that steps have. */
export const tick = new Order<null, null>('tick');
