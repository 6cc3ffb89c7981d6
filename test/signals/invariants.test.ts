import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyPolicy } from '../../src/control/orders.js';
import { identify, identifyName } from '../../src/identity/subject.js';
import { Pipeline } from '../support/pipeline.js';
import { action, decision, history, POLICIES } from './histories.js';

const numRuns = Number(process.env.SLUICE_TEST_RUNS ?? 50);
const DAY = 86_400_000;

async function under(policy) {
  const pipeline = new Pipeline();
  await pipeline.append('control', applyPolicy.event(null, 0, policy));
  return pipeline;
}

/** Decisions, and answers from an LLM that takes its time. `watch` sees each step after it has run. */
async function playWithLlm(policy, steps, watch = (_step, _pipeline) => {}) {
  const pipeline = await under(policy);
  await pipeline.turnOnLlm('default');
  const waiting = [];
  let asked = 0;
  const answer = (index) => {
    const [{ org, card, position }] = waiting.splice(index, 1);
    const failure = { analysis: null, unanalysed: 'failed', isCached: false, cost: { tokens: 0, usd: 0 } };
    return pipeline.append('analyzed', { org, card, position, isBacklog: false, ...failure });
  };
  for (const step of steps) {
    if (step.type !== 'answer') await pipeline.send(step);
    else if (waiting.length > 0) await answer(step.pick % waiting.length);
    waiting.push(...pipeline.events('admitted').slice(asked));
    asked = pipeline.events('admitted').length;
    watch(step, pipeline);
  }
  while (waiting.length > 0) {
    await answer(0);
    watch({}, pipeline);
  }
  return pipeline;
}

describe.each(POLICIES)('under %s policies', (_name, policies) => {
  const holds = (histories, check) => fc.assert(fc.asyncProperty(policies, histories, check), { numRuns });

  it('every signal ends as one drop or one queued card, and every pending card has been queued', () =>
    holds(history([decision, 6], [action('answer'), 4]), async (policy, steps) => {
      const pipeline = await playWithLlm(policy, steps);
      const judged = pipeline.events('verdicts').filter(({ kind }) => kind === 'signal');
      const offsets = judged.map(({ position }) => position.offset).sort((a, b) => a - b);
      expect(offsets).toEqual([...pipeline.events('signals').keys()]);
      const total = (name) => pipeline.events('counts').filter((count) => count.name.startsWith(name)).length;
      expect(total('signals.in')).toBe(offsets.length);
      expect(total('signals.dropped.') + total('signals.queued')).toBe(offsets.length);

      expect(pipeline.cards().filter(({ status }) => status === 'analysing')).toEqual([]);
      const queued = new Set(pipeline.events('board-queue').map(({ id }) => id));
      const isUnderRepoKill = ({ org, repo }) =>
        pipeline.events('kills').some((state) => state.org === org && state.subject === repo && state.kill);
      const pending = pipeline.cards().filter((card) => card.status === 'pending' && !isUnderRepoKill(card));
      expect(pending.filter(({ id }) => !queued.has(id))).toEqual([]);
    }));

  it('nothing about a subject reaches board-queue under an acknowledged KILL', async () => {
    const closings = decision.filter((row) => row.decision === 'KILL' || row.decision === 'DISMISS');
    let stoppedAtTheLlm = 0;
    await holds(history([closings, 4], [action('answer'), 4]), async (policy, steps) => {
      const kills = [];
      let checked = 0;
      const pipeline = await playWithLlm(policy, steps, (step, pipeline) => {
        if (step.decision === 'KILL') {
          const until = step.forever ? Infinity : Date.parse(step.at) + policy.killList.days * DAY;
          kills.push({ org: step.org, subject: identifyName(step.subject).subject, until });
        }
        for (const card of pipeline.events('board-queue').slice(checked)) {
          const merged = pipeline
            .events('verdicts')
            .filter((verdict) => verdict.card === card.id && verdict.gate === 'near-duplicate');
          const { repo } = identify(pipeline.events('signals')[card.position.offset]);
          const names = [card.subject, card.repo, repo, ...merged.map(({ subject }) => subject)];
          const broken = kills.filter((kill) => kill.org === card.org && names.includes(kill.subject));
          expect(broken.filter(({ until }) => card.at < until)).toEqual([]);
          checked++;
        }
      });
      stoppedAtTheLlm += pipeline.events('verdicts').filter(({ reason }) => /while it was/.test(reason)).length;
    });
    expect(stoppedAtTheLlm).toBeGreaterThan(5);
  });

  it('neither batches nor restarts change a verdict or a card', () =>
    holds(history([decision, 3]), async (policy, steps) => {
      const [whole, split] = [await under(policy), await under(policy)];
      let batch = [];
      for (const step of steps) {
        if (step.type === 'decision') {
          await whole.send(...batch);
          await whole.send(step);
        }
        batch = step.type === 'decision' ? [] : [...batch, step];
        await split.send(step);
        await split.restart();
      }
      await whole.send(...batch);
      const inOrder = (pipeline) =>
        pipeline
          .events('verdicts')
          .toSorted((a, b) => a.kind.localeCompare(b.kind) || a.position.offset - b.position.offset);
      expect(inOrder(split)).toEqual(inOrder(whole));
      expect(split.events('cards')).toEqual(whole.events('cards'));
    }));
});

describe.each(POLICIES.slice(0, 2))('running a file again under %s', (_name, policies) => {
  it("adds no card and changes no card's status, unless a KILL that blocked one of its signals was lifted", async () => {
    let compared = 0;
    const file = history([decision, 6]).map((steps) => steps.slice(0, 30));
    await fc.assert(
      fc.asyncProperty(policies, file, file, async (policy, earlier, steps) => {
        const pipeline = await under(policy);
        const play = async (rows) => {
          const first = pipeline.events('verdicts').length;
          for (const row of rows) await pipeline.send(row);
          const gates = pipeline
            .events('verdicts')
            .slice(first)
            .map(({ gate }) => gate);
          return { gates, board: pipeline.cards().map(({ subject, status }) => [subject, status]) };
        };
        // An UNDO that comes again tells decisions apart by their times, so each gets its own second.
        const rows = [...earlier, ...steps].map((row, n) =>
          row.decision ? { ...row, at: new Date(Date.parse(row.at) + n * 1000).toISOString() } : row,
        );
        await play(rows.splice(0, earlier.length));
        const [once, twice] = [await play(rows), await play(rows)];
        if (once.gates.some((gate, row) => gate === 'kill-list' && twice.gates[row] !== gate)) return;
        compared++;
        expect(twice.board).toEqual(once.board);
      }),
      { numRuns: numRuns * 2 },
    );
    expect(compared).toBeGreaterThan(numRuns);
  });
});
