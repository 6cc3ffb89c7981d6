import type { LlmSettings } from '../config/llm.js';
import { clock } from '../control/clock.js';
import { settingsOf } from '../control/in-force.js';
import { type Admitted, NO_LLM } from '../events/analysis.js';
import type { Analysis } from '../events/signal.js';
import type { Answered, Service, Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';
import { answer, answerForFree, giveUp } from './answers.js';
import { ALONE_LANE, BACKLOG_LANE, Lanes, type Waiting } from './lanes.js';
import { Budget } from './llm/budget.js';
import { type Cost, ceilingOf, FREE, scaled, sumOf } from './llm/cost.js';
import { type Failure, isAboutQuestion, type Reply } from './llm/reply.js';
import { type Prompt, questionAbout, shownOf } from './prompt.js';

/*
 * Calls start only in the step of an answer, the clock's or the LLM's. So the budget is always judged in real time, and
 * signals that arrive together share calls. While anything waits, some call is pending, so a drain cannot end early.
 */

export interface AnalysisRequest {
  org: string;
  prompt: Prompt;
  signals: Waiting[];
  ceiling: Cost;
}

interface Desk {
  /** For each call in flight, the lane whose turn it took. */
  calls: string[];
  isAlarmSet: boolean;
  /** Of the failures since the last success. */
  strikes: number;
  lastFailure: string;
}

const IDLE: Desk = { calls: [], isAlarmSet: false, strikes: 0, lastFailure: '' };

/** At this many, what waits goes to the board unanalysed, and the next signal to arrive tries again. */
const MOST_STRIKES = 100;
const STRIKES: Record<Failure['kind'], number> = {
  'not-configured': MOST_STRIKES,
  unauthorized: MOST_STRIKES,
  'no-quota': MOST_STRIKES,
  'rate-limited': 5,
  timeout: 5,
  unavailable: 5,
  rejected: 1,
  refused: 1,
  'cut-off': 1,
  invalid: 1,
};

// A step is run again for each load that it needs, so it does only so much, and sets the alarm for the rest.
const TURNS_PER_STEP = 8;
const GIVEN_UP_PER_STEP = 1000;

const LONGEST_SUBJECT = 2000;

const desks = table<Desk>('desks', { isResident: true });
export const dispatchStores = [desks];
export const budget = new Budget('analyze');

export const alarm = clock((task, org, nowMs) => {
  change(task, org, { isAlarmSet: false });
  advance(task, org, nowMs);
});

/** Each org's own `callsInFlight` is the limit that counts. */
export const analysisCall: Service<AnalysisRequest, Reply<Analysis[]>> = {
  name: 'analysis',
  concurrency: 1024,
  step: takeReply,
};

export function enqueue(admitted: Admitted, task: Task): void {
  const { org, card, position, isBacklog, at, source } = admitted;
  const subject = admitted.subject.length > LONGEST_SUBJECT ? null : admitted.subject;
  const ticket = { org, card, position, isBacklog };
  const lane = isBacklog ? BACKLOG_LANE : source;
  new Lanes(task, org).add({ ticket, lane, at, subject, shown: shownOf(admitted), spent: FREE });
  setAlarm(task, org);
}

function takeReply({ request, answer: reply, at }: Answered<AnalysisRequest, Reply<Analysis[]>>, task: Task): void {
  const { org, prompt, signals, ceiling } = request;
  const { value, failure, model, calls, cost } = reply;
  budget.settle(task, org, ceiling, reply, at);
  for (const [name, amount] of Object.entries({ calls, tokens: cost.tokens, usd: cost.usd }))
    if (amount > 0) task.count(org, `llm.analysis.${name}`, at, amount);

  const desk = deskOf(task, org);
  const own = desk.calls.indexOf(signals[0]?.lane as string);
  change(task, org, {
    calls: desk.calls.filter((_, index) => index !== own),
    strikes: failure ? desk.strikes + STRIKES[failure.kind] : 0,
    lastFailure: failure?.reason ?? '',
  });
  signals.forEach((asked, index) => {
    const signal = { ...asked, spent: sumOf([asked.spent, scaled(cost, 1 / signals.length)]) };
    if (!failure) answer(task, signal, prompt, { analysis: value[index] as Analysis, model }, at);
    // One signal that the model chokes on must not cost the others their analysis.
    else if (signals.length > 1 && isAboutQuestion(failure)) new Lanes(task, org).add({ ...signal, lane: ALONE_LANE });
    else giveUp(task, signal, failure.reason, at);
  });
  advance(task, org, at);
}

function advance(task: Task, org: string, nowMs: number): void {
  const lanes = new Lanes(task, org);
  const { analysis, llm } = settingsOf(task, org);
  const prompt = analysis && llm && { icp: analysis.icp, model: llm.model, fallback: llm.fallback };
  const { strikes, lastFailure } = deskOf(task, org);
  const halt = strikes >= MOST_STRIKES ? lastFailure : null;
  const refusal = prompt ? (halt ?? startCalls({ task, org, nowMs, lanes, llm, prompt })) : NO_LLM;
  if (refusal !== null && lanes.count > 0) {
    const taken = lanes.take(GIVEN_UP_PER_STEP, () => true);
    for (const signal of prompt ? answerForFree(task, taken, prompt, nowMs) : taken)
      giveUp(task, signal, refusal, nowMs);
    if (lanes.count > 0) setAlarm(task, org);
  }
  if (lanes.count === 0 && deskOf(task, org).calls.length === 0) change(task, org, { strikes: 0 });
}

interface Scene {
  task: Task;
  org: string;
  nowMs: number;
  lanes: Lanes;
  llm: LlmSettings;
  prompt: Prompt;
}

/** Fills the free calls. Gives the reason, if the budget has no room and no call in flight can make any. */
function startCalls(scene: Scene): string | null {
  const { task, org, nowMs, lanes, prompt } = scene;
  for (let turn = 0; turn < TURNS_PER_STEP; turn++) {
    const taken = takeTurn(scene);
    if (!taken) return null;
    const signals = answerForFree(task, taken, prompt, nowMs);
    // Calls in flight hold far more than they will cost, so waiting for them beats paying for a smaller call.
    const mayWait = deskOf(task, org).calls.length > 0;
    while (signals.length > 0) {
      const refusal = call(scene, signals);
      if (refusal === null) break;
      for (const signal of signals.splice(mayWait ? 0 : -1).reverse()) lanes.add(signal, 'front');
      if (signals.length === 0) return mayWait ? null : refusal;
    }
  }
  if (lanes.count > 0) setAlarm(task, org);
  return null;
}

/** The signals for one call, if a call is free for them. */
function takeTurn({ task, org, lanes, llm: { callsInFlight, signalsPerCall } }: Scene): Waiting[] | null {
  const { calls } = deskOf(task, org);
  if (lanes.count === 0 || calls.length >= callsInFlight) return null;
  // A quarter of the calls are kept from any one lane, in case its calls are slow. So only one lane can be full.
  const isFull = (lane: string) => calls.filter((each) => each === lane).length >= callsInFlight * 0.75;
  if (isFull(lanes.next)) lanes.pass();
  if (isFull(lanes.next)) return null;
  if (lanes.next === ALONE_LANE) return lanes.take(1, () => false);
  // Sources share a call, and so its fate, only when there are too many for each to have its own.
  const isCrowded = lanes.count > callsInFlight;
  return lanes.take(signalsPerCall, (lane) => isCrowded && lane !== ALONE_LANE);
}

/** Makes the call, or gives the budget's reason not to. */
function call({ task, org, nowMs, llm, prompt }: Scene, signals: Waiting[]): string | null {
  const ceiling = ceilingOf(questionOf({ signals, prompt }), llm.prices);
  const refusal = budget.refusal(task, org, llm, ceiling, nowMs);
  if (refusal !== null) return refusal;
  budget.hold(task, org, ceiling);
  change(task, org, { calls: [...deskOf(task, org).calls, signals[0]?.lane as string] });
  task.call(analysisCall, { org, prompt, signals, ceiling });
  return null;
}

export function questionOf({ signals, prompt }: Pick<AnalysisRequest, 'signals' | 'prompt'>) {
  const shown = signals.map((signal) => signal.shown);
  return questionAbout(shown, prompt);
}

function setAlarm(task: Task, org: string): void {
  if (deskOf(task, org).isAlarmSet) return;
  change(task, org, { isAlarmSet: true });
  task.call(alarm, { org });
}

function deskOf(task: Task, org: string): Desk {
  return task.get(desks, org) ?? IDLE;
}

function change(task: Task, org: string, changes: Partial<Desk>): void {
  task.set(desks, org, { ...deskOf(task, org), ...changes });
}
