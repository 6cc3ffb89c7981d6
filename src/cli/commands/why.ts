import type { Command } from 'commander';
import type { ExplainedVerdict, Explanation } from '../../app/why.js';
import { plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { wholeNumber } from '../options.js';
import { EXIT, endOf, minute, printJson, say } from '../output.js';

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
    if (card.subject !== subject) lines.push(`Merged into ${card.subject}.`);
    const stale = card.status === 'pending' && card.isStale ? ', and hidden as stale' : '';
    const seen = `${plural(card.sightingCount, 'sighting')} from ${plural(card.sources.length, 'source')}`;
    lines.push(`Card ${card.id}: ${card.status}${stale}; ${seen}.`);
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
  const lines = [`${minute(at)}  ${what}: ${result}${reason && !gate ? ` (${reason})` : ''}`];
  const details = (indent: number, ...texts: (string | null)[]) =>
    lines.push(...texts.flatMap((text) => (text ? `${' '.repeat(indent)}${text}` : [])));
  if (kind === 'signal') details(4, title, url);
  if (gate && reason) details(4, `Because ${reason}.`);
  if (matched) {
    const about = earlier?.kind === 'decision' ? earlier.reason : earlier?.source && `from ${earlier.source}`;
    details(4, `Matched ${minute(matched.at)}${about ? `, ${about}` : ''}`);
    if (earlier?.kind === 'signal')
      details(6, earlier.title === title ? null : earlier.title, earlier.url === url ? null : earlier.url);
  }
  if (until) details(4, `Blocked until ${endOf(until)}`);
  return lines;
}
