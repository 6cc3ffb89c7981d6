import type { Command } from 'commander';
import type { Permission, ScanReport, SourceScan } from '../../app/sources/scan.js';
import { plural } from '../../runtime/figures.js';
import { printFunnel } from '../funnel.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { EXIT, printJson, say, warn } from '../output.js';
import { withProgress } from '../progress.js';
import { printTable } from '../table.js';

export function addScan(program: Command): void {
  program
    .command('scan')
    .description('scan now, through the source gates, and process what is found')
    .argument('[sources...]', 'default: all of the manifest')
    .addHelpText('after', examples('scan', 'scan hacker-news acme/widget --json'))
    .action((sources: string[], _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const report = await withProgress((onProgress) => sluice.scan({ sources, onProgress }));
        await (isJson ? printJson([report]) : printScans(report));
        if (report.rejected > 0) warn('Some rows were rejected. To see them: sluice export dead-letters');
        if (report.rejected > 0 || report.scans.some(({ failure }) => failure)) process.exitCode = EXIT.finding;
      }),
    );

  program
    .command('may-scan')
    .description('ask the source gates for an outside scanner: exits 0 to go ahead, and 1 to wait')
    .argument('<source>')
    .option('--cycle <name>', 'the round of scanning')
    .addHelpText('after', examples('may-scan crawler && ./crawl.sh | sluice run -'))
    .action((source: string, flags: { cycle?: string }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const permission = await sluice.mayScan(source, flags);
        if (!permission.isAdmitted) process.exitCode = EXIT.finding;
        if (isJson) await printJson([permission]);
        else say(`${permission.source}: ${permission.isAdmitted ? 'go ahead' : refusalOf(permission)}`);
      }),
    );
}

async function printScans(report: ScanReport): Promise<void> {
  await printTable(report.scans, [
    { head: 'source', cell: ({ source }) => source },
    { head: 'result', cell: resultOf, isFlexible: true },
  ]);
  say('');
  await printFunnel(report);
}

function resultOf(scan: SourceScan): string {
  if (!scan.isAdmitted) return refusalOf(scan);
  return scan.failure ? `failed: ${scan.failure}` : `${plural(scan.signals, 'signal')}, ${scan.queued} queued`;
}

function refusalOf({ gate, reason, nextAllowedAt }: Permission): string {
  return `dropped by ${gate}${nextAllowedAt ? ` until ${nextAllowedAt}` : ''}: ${reason}`;
}
