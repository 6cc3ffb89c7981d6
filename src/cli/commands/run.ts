import type { Command } from 'commander';
import { STAGES } from '../../../topology/stages.js';
import type { EventFile } from '../../app/publish.js';
import type { Publication } from '../../app/publisher.js';
import type { Sluice } from '../../app/sluice.js';
import { number, plural } from '../../runtime/figures.js';
import { printFunnel } from '../funnel.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { list } from '../options.js';
import { EXIT, printJson, say, warn } from '../output.js';
import { withProgress } from '../progress.js';
import { type Address, addAddressOptions, runService } from '../service.js';

export const FILES = 'JSON Lines, JSON, CSV or TSV, gzipped or not; - is standard input';

interface RunFlags extends Address {
  policy?: string;
  stage?: string[];
  follow?: boolean;
}

export function addRun(program: Command): void {
  const run = program
    .command('run')
    .description('publish files in order, process until nothing is left, and print the funnel')
    .argument('[files...]', FILES)
    .option('--policy <name|file>', 'put this policy in force first: default, classic or a file')
    .option(
      '--stage <name>',
      `run only these, by repeating it or with commas: ${STAGES.map(({ name }) => name).join(', ')}`,
      list,
    )
    .option('--follow', 'keep running, as a deployment of the stages');
  addAddressOptions(run, 'for the health checks and metrics of --follow', 0)
    .addHelpText(
      'after',
      examples(
        'run signals.jsonl',
        'run history.csv --policy classic --json',
        'run --stage ingest --follow --brokers localhost:9092',
      ),
    )
    .action((paths: string[], flags: RunFlags, command: Command) =>
      (flags.follow ? follow : runOnce)(filesOf(paths), flags, command),
    );

  program
    .command('publish')
    .description('append events to the log, without processing them')
    .argument('<files...>', FILES)
    .addHelpText('after', examples('publish signals.jsonl decisions.csv', 'publish - < signals.jsonl'))
    .action((paths: string[], _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const publication = await withProgress((onProgress) => sluice.publishFiles(filesOf(paths), onProgress));
        if (isJson) await printJson([publication]);
        else say(`Published ${plural(publication.published, 'event')}.`);
        reportRows(publication);
      }),
    );
}

function runOnce(files: EventFile[], { policy, stage: stages }: RunFlags, command: Command): Promise<void> {
  return withSluice(command, async (sluice, isJson) => {
    const report = await withProgress((onProgress) => sluice.run({ files, policy, stages, onProgress }));
    await (isJson ? printJson([report]) : printFunnel(report));
    reportRows(report);
  });
}

function follow(files: EventFile[], { policy, stage: stages, host, port }: RunFlags, command: Command): Promise<void> {
  const begin = async (sluice: Sluice) => {
    if (files.length > 0) reportRows(await sluice.run({ files, policy, stages }));
  };
  return runService(command, { host, port, policy, stages, begin });
}

export function filesOf(paths: string[]): EventFile[] {
  return paths.map((path) => (path === '-' ? { name: 'standard input', bytes: process.stdin } : path));
}

function reportRows({ rejected, rejections, resumed }: Omit<Publication, 'published'>): void {
  if (resumed > 0) warn(`Went on from an interrupted call, which had published ${plural(resumed, 'row')}.`);
  if (rejected === 0) return;
  for (const { file, line, cause } of rejections) warn(`${file}:${line}: ${cause}`);
  warn(`Rejected: ${number(rejected)}. The other rows ran. For all the rejected ones: sluice export dead-letters`);
  process.exitCode = EXIT.finding;
}
