import type { Command } from 'commander';
import type { ExplainedVerdict, Explanation } from '../../app/why.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { wholeNumber } from '../options.js';
import { EXIT, endOf, minute, plural, printJson, say } from '../output.js';

export function addWhy(program: Command): void {
  program
    .command('why')
    .description('show what happened to something, and which earlier event blocked it until when')
    .argument('<name>', 'a URL, owner/repo, a card id or a source')
    .option('--limit <count>', 'how many of the latest verdicts (default: 100)', wholeNumber(1))
    .addHelpText('after', examples('why https://example.com/post', 'why acme/widget', 'why hacker-news --limit 20'))
    .action((name: string, flags: { limit?: number }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const explanation = await sluice.why(name, flags);
        const isUnknown = !explanation.card && !explanation.kill && explanation.verdicts.length === 0;
        if (isUnknown) process.exitCode = EXIT.finding;
        if (isJson) await printJson([explanation]);
        else if (isUnknown) say(`Nothing about ${explanation.subject} has been processed in the org ${sluice.org}.`);
        else say(...summaryOf(explanation), '', ...explanation.verdicts.flatMap(linesOf));
      }),
    );
}

function summaryOf({ subject, card, kill, hasMore, verdicts }: Explanation): string[] {
  const lines = [subject];
  if (card) {
    const whose = card.subject === subject ? 'Card' : `Merged into ${card.subject}, card`;
    const seen = `${plural(card.sightingCount, 'sighting')} from ${plural(card.sources.length, 'source')}`;
    lines.push(
      `${whose} ${card.id}: ${card.status}${card.status === 'pending' && card.isStale ? ', and hidden as stale' : ''}; ${seen}.`,
    );
    if (card.analysis?.brief) lines.push(`Brief: ${card.analysis.brief}`);
    if (card.looksLikeKilled.length > 0) lines.push('It looks like these killed ones:');
    for (const { subject, reason, shared } of card.looksLikeKilled)
      lines.push(`  ${subject}${reason ? ` (${reason})` : ''}; they share ${shared.join(', ')}`);
  }
  if (kill)
    lines.push(
      `Blocked by the KILL of ${kill.subject}${kill.reason ? ` (${kill.reason})` : ''}, until ${endOf(kill.until)}.`,
    );
  if (hasMore) lines.push(`The latest ${plural(verdicts.length, 'verdict')}; --limit shows more.`);
  return lines;
}

function linesOf(verdict: ExplainedVerdict): string[] {
  const { at, kind, outcome, gate, reason, source, url, title, matched, earlier, until } = verdict;
  const what = { signal: `signal from ${source}`, source: `scan request for ${source}`, decision: 'decision' }[kind];
  const result = gate ? `dropped by ${gate}` : kind === 'decision' && outcome === 'dropped' ? 'ignored' : outcome;
  const lines = [`${minute(at)}  ${what}: ${result}${reason ? ` (${reason})` : ''}`];
  const detail = (text: string) => lines.push(`${' '.repeat(18)}${text}`);
  if (kind === 'signal') detail([title, url].filter(Boolean).join('  '));
  if (matched) {
    const isSame = earlier?.url === url && earlier.title === title;
    const about =
      earlier?.kind === 'decision'
        ? earlier.reason
        : isSame
          ? earlier.source
          : [earlier?.source, earlier?.title, earlier?.url].filter(Boolean).join('  ');
    detail(`matched ${minute(matched.at)}${about ? `  ${about}` : ''}`);
  }
  if (until) detail(`blocked until ${endOf(until)}`);
  return lines;
}
