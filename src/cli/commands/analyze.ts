import type { Command } from 'commander';
import type { AnalysisEstimate, AnalysisReport, BacklogQuery } from '../../app/analyze.js';
import { number, plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { costOf } from '../money.js';
import { withSluice } from '../open.js';
import { wholeNumber } from '../options.js';
import { EXIT, printJson, say, warn } from '../output.js';
import { withProgress } from '../progress.js';

export function addAnalyze(program: Command): void {
  program
    .command('analyze')
    .description('send the pending cards that have no analysis to the LLM, best first, within the daily budget')
    .option('--limit <count>', 'only so many', wholeNumber(1))
    .option('--all', 'stale cards too')
    .option('--estimate', 'say what it would cost, and spend nothing')
    .addHelpText('after', examples('analyze --estimate', 'analyze --limit 100'))
    .action(({ estimate: isEstimate, ...query }: BacklogQuery & { estimate?: boolean }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const estimate = await sluice.estimateAnalysis(query);
        if (isEstimate) return isJson ? printJson([estimate]) : say(lineOf(estimate));
        if (estimate.cards > 0) warn(lineOf(estimate));
        const report = await withProgress((onProgress) => sluice.analyze({ ...query, onProgress }));
        if (Object.keys(report.reasons).length > 0) process.exitCode = EXIT.finding;
        return isJson ? printJson([report]) : say(...linesOf(report));
      }),
    );
}

function lineOf(estimate: AnalysisEstimate): string {
  return `${plural(estimate.cards, 'card')} to analyse: about ${costOf(estimate)}. Used today: ${costOf(estimate.usedToday)}.`;
}

function linesOf(report: AnalysisReport): string[] {
  const { analysed, cached, calls, left, reasons } = report;
  if (analysed + cached + calls + left === 0) return ['Every pending card has its analysis.'];
  const fromCache = cached > 0 ? ` (${number(cached)} from the cache)` : '';
  return [
    `Analysed ${plural(analysed + cached, 'card')}${fromCache} in ${plural(calls, 'call')}: ${costOf(report)}.`,
    ...(left > 0 ? [`Still unanalysed: ${number(left)}.`] : []),
    ...Object.entries(reasons).map(([reason, count]) => `  ${number(count)}: ${reason}`),
  ];
}
