import type { Policy } from '../../topology/policies.js';
import { killDecisions, kills } from '../../topology/topics.js';
import { policyOf } from '../control/in-force.js';
import type { Decision } from '../events/decision.js';
import type { KillState } from '../events/kill.js';
import type { Match } from '../events/verdict.js';
import { identifyName, isCardId } from '../identity/subject.js';
import type { Position } from '../runtime/schema/fields.js';
import { input, type Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { DAY_MS, FOREVER_MS } from '../runtime/time.js';

/*
 * The kill list of the stages that have no cards. A decision counts at once, under the name that it gives. Triage alone
 * knows card ids and merged subjects, so its word on the same decision, which comes a moment later, replaces that.
 */

export interface Block {
  at: number;
  until: number;
  /** Where the KILL lies in kill-decisions. */
  offset: number;
}

interface Row {
  asOfOffset: number;
  block: Block | null;
}

const rows = table<Row>('kill-list', { isResident: true });
const orgsWithKills = table<true>('orgs-with-kills', { isResident: true });

export const killListStores = [rows, orgsWithKills];
export const killListInputs = [input(killDecisions, assume), input(kills, confirm)];

export function killEndOf({ at, forever }: Decision, policy: Policy): number {
  return forever ? FOREVER_MS : at + Math.round(policy.killList.days * DAY_MS);
}

/** Saves working out a subject for the orgs that have never killed one. */
export function hasKills(task: Task, org: string): boolean {
  return task.get(orgsWithKills, org) === true;
}

/** The KILL that blocks this subject or repo at that time. */
export function blockOn(task: Task, org: string, subject: string | null, at: number): Block | null {
  const block = subject === null ? null : task.get(rows, `${org}\n${subject}`)?.block;
  return block && at < block.until ? block : null;
}

/** A KILL, as the earlier event of a verdict. */
export function matchOf({ at, offset }: Pick<Block, 'at' | 'offset'>): Match {
  return { at, position: { topic: killDecisions.name, partition: 0, offset } };
}

function assume(decision: Decision, task: Task, { offset }: Position): void {
  const { org, at } = decision;
  if (decision.decision === 'DISMISS' || isCardId(decision.subject)) return;
  const { subject } = identifyName(decision.subject);
  const known = task.get(rows, `${org}\n${subject}`);
  if (known && known.asOfOffset >= offset) return;
  // After an UNDO an earlier KILL may still stand. Lifting too much is safe, since triage checks again.
  const until = killEndOf(decision, policyOf(task, org));
  const longest = known?.block && known.block.until >= until ? known.block : { at, until, offset };
  keep(task, org, subject, { asOfOffset: offset, block: decision.decision === 'KILL' ? longest : null });
}

function confirm({ org, subject, asOfOffset, kill }: KillState, task: Task): void {
  if ((task.get(rows, `${org}\n${subject}`)?.asOfOffset ?? -1) > asOfOffset) return;
  keep(task, org, subject, {
    asOfOffset,
    block: kill && { at: kill.killedAt, until: kill.until, offset: kill.offset },
  });
}

function keep(task: Task, org: string, subject: string, row: Row): void {
  task.set(rows, `${org}\n${subject}`, row);
  if (row.block) task.set(orgsWithKills, org, true);
}
