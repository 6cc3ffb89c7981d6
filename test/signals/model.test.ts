import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyPolicy } from '../../src/control/orders.js';
import { cardIdOf } from '../../src/identity/subject.js';
import { Policy } from '../../topology/policies.js';
import { GATE_ORDER } from '../../topology/stages.js';
import { Pipeline } from '../support/pipeline.js';
import { action, decision, history, POLICIES } from './histories.js';
import { Model } from './model.js';

const RUNS = Number(process.env.SLUICE_TEST_RUNS ?? 200);
const steps = history([decision, 5], [action('readmit'), 2], [action('restart'), 1], [action('kill-by-id'), 1]);
const bySubject = (a, b) => a.subject.localeCompare(b.subject);

/** Plays a history to the stages and to the model, and tallies what happened in it. */
async function compare(policy, history, tally) {
  const note = (what) => (tally[what] = (tally[what] ?? 0) + 1);
  const pipeline = new Pipeline();
  await pipeline.append('control', applyPolicy.event(null, 0, policy));
  const models = { default: new Model(policy), other: new Model(policy) };
  const verdicts = pipeline.events('verdicts');

  for (const step of history) {
    if (step.type === 'restart') {
      await pipeline.restart();
    } else if (step.type === 'readmit') {
      const dropped = verdicts.filter(({ gate }) => gate);
      const offset = dropped[step.pick % dropped.length]?.position.offset;
      if (offset === undefined) continue;
      await pipeline.readmit(offset, Date.parse(step.at));
      const signal = pipeline.events('signals')[offset];
      const isReadmitted = models[signal.org].readmit(signal, Date.parse(step.at));
      expect(verdicts.at(-1).outcome).toBe(isReadmitted ? 'applied' : 'dropped');
      if (isReadmitted) note('readmitted');
    } else if (step.type === 'kill-by-id') {
      const cards = pipeline.cards();
      const { org, subject } = cards[step.pick % cards.length] ?? {};
      if (!org) continue;
      await pipeline.send({ org, subject: cardIdOf(org, subject), decision: 'KILL', at: step.at });
      models[org].decide({ ...pipeline.events('kill-decisions').at(-1), subject });
    } else if (step.type === 'decision') {
      await pipeline.send(step);
      models[step.org].decide(pipeline.events('kill-decisions').at(-1));
      const { undone, otherCards } = JSON.parse(verdicts.at(-1).details);
      if (otherCards > 0) note(undone ? 'members opened' : 'members closed');
    } else {
      const passed = () => pipeline.events('fresh').filter((each) => each.passed).length;
      const before = passed();
      await pipeline.send(step);
      const { gate, reason } = verdicts.at(-1);
      const isFoundEarly = gate === 'kill-list' && passed() === before;
      expect(gate).toBe(models[step.org].signal(pipeline.events('signals').at(-1), isFoundEarly));
      note(gate ?? reason ?? 'queued');
    }
  }
  for (const [org, model] of Object.entries(models)) {
    const cards = pipeline
      .cards()
      .filter((card) => card.org === org)
      .map(({ subject, repo, status, title, at, sightingCount, analysis, decisions }) => ({
        ...{ subject, repo, status, title, at, sightingCount, score: analysis?.icpScore ?? null },
        decisions: decisions.map((ruling) => ruling.decision),
      }));
    expect(cards.sort(bySubject)).toEqual(model.board().sort(bySubject));
  }
}

async function agree(policies, histories, numRuns) {
  const tally = {};
  await fc.assert(
    fc.asyncProperty(policies, histories, (policy, history) => compare(policy, history, tally)),
    { numRuns },
  );
  return tally;
}

describe('ingest and triage agree with a naive model', () => {
  it.each(POLICIES)('under %s policies', async (name, policies) => {
    const tally = await agree(policies, steps, RUNS);
    const gates = GATE_ORDER.signals.filter((gate) => gate !== 'blocklist' || name === 'odd');
    for (const what of [...gates, 'queued', 'reopened', 'readmitted', 'members closed', 'members opened'])
      expect(tally[what], what).toBeGreaterThanOrEqual(3);
  });

  const OFF = {
    killList: { days: 0 },
    ingestDedup: { windowDays: 0 },
    contentHash: { windowHours: 0 },
    nearDuplicate: { windowDays: 0 },
    sourceHook: { windowHours: 0 },
    session: { windowHours: 0 },
    subjects: { forgetAfterDays: 0 },
    boardDedup: { enabled: false },
  };

  it.each([
    ['kill-list', { killList: {} }],
    ['blocklist', { blocklist: { hosts: ['b.example'] } }],
    ['ingest-dedup', { ingestDedup: {} }],
    ['content-hash', { contentHash: {} }],
    ['near-duplicate', { nearDuplicate: {} }],
    ['source-hook', { sourceHook: {} }],
    ['session', { session: {} }],
    ['adjudicated', { subjects: {} }],
    ['seen', { subjects: {} }],
    ['board-dedup', { boardDedup: {} }],
  ])('with no gate before %s to hide it', async (gate, settings) => {
    const tally = await agree(fc.constant(Policy.parse({ ...OFF, ...settings })), steps, Math.ceil(RUNS / 8));
    expect(tally[gate]).toBeGreaterThanOrEqual(5);
  });
});
