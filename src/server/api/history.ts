import * as z from 'zod';
import { Verdict } from '../../events/verdict.js';
import { ShownCard, sightings, trimmed } from './board.js';
import { hasText, limit, operation, span, spanOf } from './operation.js';

const MOST_VERDICTS = 1000;
const counts = z.record(z.string(), z.number());

const ExplainedVerdict = Verdict.extend({
  earlier: Verdict.pick({ kind: true, source: true, url: true, title: true, reason: true })
    .nullable()
    .describe('The event that `matched` points to.'),
}).meta({ id: 'Verdict', description: Verdict.description });

const Kill = z
  .object({
    subject: z.string(),
    card: z.string().nullable(),
    title: z.string().nullable(),
    source: z.string().nullable(),
    reason: z.string().nullable(),
    techStackTags: z.array(z.string()),
    killedAt: z.string(),
    until: z.string().nullable().describe('Null if it never expires.'),
    isActive: z.boolean(),
  })
  .meta({ id: 'Kill' });

const Funnel = z.object({
  sources: z.object({ in: z.int(), dropped: counts, admitted: z.int() }).describe('Scan requests.'),
  signals: z.object({ in: z.int(), dropped: counts, queued: z.int() }),
  rejected: z.int().describe('Rows and records that became dead letters.'),
  llm: z.object({
    calls: z.int(),
    tokens: z.number(),
    usd: z.number(),
    saved: z
      .object({ calls: z.number(), tokens: z.number(), usd: z.number() })
      .nullable()
      .describe('What the dropped signals would have cost, at the average of the analysed.'),
  }),
});

export const why = operation({
  summary: 'Tell what happened to something, and which earlier event blocked it until when.',
  input: z.strictObject({
    name: z.string().trim().min(1).describe('A URL, owner/repo, a card id or a source.'),
    limit: limit(100, MOST_VERDICTS),
    sightings,
  }),
  output: z.object({
    subject: z.string(),
    card: ShownCard.nullable().describe('Its own card, or the one that it was merged into.'),
    kill: Kill.nullable().describe('The KILL that blocks it now.'),
    verdicts: z.array(ExplainedVerdict).describe('The latest verdicts, oldest first.'),
    hasMore: z.boolean(),
  }),
  async run(sluice, query) {
    const { card, ...rest } = await sluice.why(query.name, query);
    return { ...rest, card: card && trimmed(card, query.sightings) };
  },
});

export const verdicts = operation({
  summary: 'List the latest verdicts behind one figure of the funnel.',
  input: z.strictObject({
    counter: z.string().describe('Such as signals.dropped.seen, signals.queued or sources.admitted.'),
    ...span,
    limit: limit(100, MOST_VERDICTS),
  }),
  output: z.object({ verdicts: z.array(ExplainedVerdict) }),
  run: async (sluice, { counter, limit, ...rest }) => ({
    verdicts: await sluice.verdicts({ counter, limit, ...spanOf(rest) }),
  }),
});

export const stats = operation({
  summary: 'Count what came in, what each gate dropped, and what passed.',
  input: z.strictObject(span),
  output: Funnel,
  run: (sluice, query) => sluice.stats(spanOf(query)),
});

export const timeline = operation({
  summary: 'Get the funnel over time, in about a hundred steps at most, by whole hours.',
  input: z.strictObject({
    ...span,
    days: z.int().min(1).optional().describe("In place of `since`: so many days, up to the org's latest signal."),
  }),
  output: z.object({ steps: z.array(Funnel.extend({ since: z.string(), until: z.string() })), total: Funnel }),
  run: (sluice, { days, ...rest }) => sluice.timeline({ days, ...spanOf(rest) }),
});

export const kills = operation({
  summary: 'List the newest kills and auto-kills, and count them all.',
  input: z.strictObject({
    all: z.boolean().optional().describe('Expired kills too.'),
    search: z.string().default('').describe('Text in the subject, title, reason or tags.'),
    limit: limit(100, 100_000),
  }),
  output: z.object({
    kills: z.array(Kill),
    counts: z.object({ active: z.int(), expired: z.int(), forever: z.int(), autoKills: z.int(), byTag: counts }),
    autoKills: z.array(
      z.object({
        sourceId: z.string(),
        lastScore: z.number(),
        threshold: z.number(),
        killedAt: z.string(),
        reason: z.literal('EXHAUSTED_SOURCE'),
      }),
    ),
  }),
  async run(sluice, { all, search, limit }) {
    const report = await sluice.kills({ all });
    const found = report.kills.filter((kill) =>
      hasText(search, kill.subject, kill.title, kill.reason, ...kill.techStackTags),
    );
    const autoKills = report.autoKills.filter(({ sourceId }) => hasText(search, sourceId));
    return { counts: report.counts, kills: found.slice(0, limit), autoKills: autoKills.slice(0, limit) };
  },
});

export const orgs = operation({
  summary: 'List the orgs that have any history.',
  input: z.strictObject({}),
  output: z.object({ org: z.string().describe('The org of this call.'), orgs: z.array(z.string()) }),
  run: async (sluice) => ({ org: sluice.org, orgs: await sluice.orgs() }),
});
