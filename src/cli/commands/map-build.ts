import type { Command } from 'commander';
import type { MapBuildInput } from '../../app/map/input.js';
import type { ShownBuild } from '../../app/map/show.js';
import type { Sluice } from '../../app/sluice.js';
import { PROBE_KINDS } from '../../events/candidate.js';
import { number, plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { printEstimate, printSummary } from '../map-output.js';
import { withSluice } from '../open.js';
import { list } from '../options.js';
import { EXIT, printJson, say, warn } from '../output.js';

interface BuildFlags
  extends Pick<MapBuildInput, 'product' | 'site' | 'icp' | 'probe' | 'planModel' | 'rankModel' | 'guidance'> {
  own?: string[];
  exclude?: string[];
  query?: string[];
  owner?: string[];
  candidates?: string;
  archive?: string;
  from?: string;
  trial?: boolean;
  estimate?: boolean;
}

const MOST_REJECTIONS_SHOWN = 20;
const each = (text: string, earlier: string[] = []) => [...earlier, text];

export function addMapBuild(map: Command): void {
  map
    .command('build')
    .description('find, measure, rank and gate candidates; what passes joins the scan manifest')
    .option('--product <text>', 'what the product does')
    .option('--site <url>', "the product's web page")
    .option('--icp <text>', 'the ideal customer')
    .option('--own <list>', 'your own GitHub accounts', list)
    .option('--exclude <text>', 'a subject, owner/repo or owner/* to keep out; may be repeated', each)
    .option('--query <text>', "a GitHub search to run in place of the plan's; may be repeated", each)
    .option('--owner <list>', "take these accounts' repos in place of the plan's searches", list)
    .option(
      '--candidates <file>',
      'CSV or JSON with repo, and perhaps description, topics and stars; - for standard input',
    )
    .option('--archive <dir>', 'measure from this folder of GH Archive files')
    .addOption(
      map
        .createOption('--probe <kind>', 'default: the first of archive, bigquery and rest that is set up')
        .choices(PROBE_KINDS),
    )
    .option('--plan-model <name>', 'the model that plans')
    .option('--rank-model <name>', 'the model that ranks')
    .option('--guidance <text>', 'added to the prompts')
    .option('--from <build>', "rank that build's candidates again, on its figures, as a trial")
    .option('--trial', 'change no source')
    .option('--estimate', 'only say what it would cost')
    .addHelpText(
      'after',
      examples(
        'map build --site example.com --own acme --exclude "web testing"',
        'map build --query "can bus" --query "uds diagnostics"',
        'map build --candidates repos.csv --archive ./gharchive',
      ),
    )
    .action((flags: BuildFlags, command: Command) =>
      withSluice(command, (sluice, isJson) => build(sluice, flags, isJson)),
    );

  map
    .command('resume')
    .description('finish the running build, or follow it if another process has it')
    .addHelpText('after', examples('map resume'))
    .action((_flags, command: Command) =>
      withSluice(command, async (sluice, isJson) =>
        report(sluice, await sluice.followMapBuild(undefined, { onProgress }), isJson),
      ),
    );

  map
    .command('cancel')
    .description('stop the running build')
    .argument('[build]')
    .addHelpText('after', examples('map cancel'))
    .action((id: string | undefined, _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const ended = await sluice.cancelMapBuild(id);
        if (ended?.status !== 'cancelled') process.exitCode = EXIT.finding;
        if (isJson) await printJson([ended]);
        else say(ended ? `Build ${ended.id}: ${ended.status}.` : 'No such build is running.');
      }),
    );
}

async function build(sluice: Sluice, flags: BuildFlags, isJson: boolean): Promise<void> {
  const { own, exclude, query, owner, candidates, archive, from, trial, estimate, ...same } = flags;
  const input = {
    ...same,
    ownOwners: own,
    exclusions: exclude,
    queries: query,
    owners: owner,
    basedOn: from,
    isTrial: trial,
  };
  const local = {
    archive,
    candidatesFile: candidates === '-' ? { name: 'standard input', bytes: process.stdin } : candidates,
  };
  if (estimate) {
    const cost = await sluice.estimateMapBuild(input, local);
    return isJson ? printJson([cost]) : printEstimate(cost);
  }
  const built = await sluice.buildMap(input, local, { onProgress });
  const { rejections } = built;
  for (const { file, line, cause } of rejections.slice(0, MOST_REJECTIONS_SHOWN)) warn(`${file}:${line}: ${cause}`);
  if (rejections.length > 0) {
    warn(`${plural(rejections.length, 'row')} rejected; see: sluice export dead-letters`);
    process.exitCode = EXIT.finding;
  }
  if (built.isResumed) warn(`Build ${built.id} had been cut short, so it was finished, and no new one was started.`);
  await report(sluice, built, isJson);
}

function onProgress({ step, done, total, brief }: ShownBuild): void {
  if (step === 'rank' && !brief.rankModels) return;
  warn(total === 0 ? step : `${step} ${done > 0 ? `${number(done)} of ` : ''}${number(total)}`);
}

async function report(sluice: Sluice, build: ShownBuild, isJson: boolean): Promise<void> {
  if (build.status !== 'done') process.exitCode = EXIT.finding;
  if (isJson) return printJson([build]);
  printSummary(build, build.status === 'done' ? ((await sluice.showMap(build.id))?.candidates ?? []) : []);
  if (build.status === 'done') say(`See it with: sluice map show${build.brief.isTrial ? ` ${build.id}` : ''}`);
}
