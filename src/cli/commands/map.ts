import type { Command } from 'commander';
import type { MapPerson, PeopleQuery } from '../../app/map/people.js';
import type { MapChange } from '../../app/map/review.js';
import { MAP_DECISIONS } from '../../events/candidate.js';
import { csvLine } from '../../files/csv-out.js';
import { UsageError } from '../../runtime/errors.js';
import { examples } from '../help.js';
import { printBuilds, printComparison, printMap, printPeople } from '../map-output.js';
import { withSluice } from '../open.js';
import { list, wholeNumber } from '../options.js';
import { printJson, say } from '../output.js';
import { addMapBuild } from './map-build.js';

export function addMap(program: Command): void {
  const map = program.command('map').description('choose GitHub repos to watch, by who is really active on them');
  map.addHelpText('after', examples('map build --site example.com', 'map show'));
  addMapBuild(map);

  map
    .command('show')
    .description('show a map by niche tag, with its review queue, and why each repo was rejected')
    .argument('[build]', 'default: the newest that is done')
    .option('--tag <slug>', 'only candidates with this niche tag')
    .addOption(map.createOption('--decision <word>', 'only these candidates').choices(MAP_DECISIONS))
    .addHelpText('after', examples('map show', 'map show --decision review', 'map show --json > candidates.jsonl'))
    .action((id: string | undefined, { tag, decision }: { tag?: string; decision?: string }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const shown = await sluice.showMap(id);
        if (!shown) return isJson ? undefined : say('No build has finished. Start one with: sluice map build');
        const candidates = shown.candidates.filter(
          (each) => (decision ?? each.decision) === each.decision && (!tag || each.nicheTags.includes(tag)),
        );
        await (isJson ? printJson(candidates) : printMap({ ...shown, candidates }));
      }),
    );

  for (const decision of ['accept', 'reject'] as const)
    map
      .command(decision)
      .description(
        `${decision === 'accept' ? 'put candidates on' : 'keep candidates off'} the map, now and in later builds`,
      )
      .argument('<repo...>', 'as owner/repo')
      .addHelpText('after', examples(`map ${decision} acme/widget`))
      .action((repos: string[], _flags, command: Command) =>
        withSluice(command, async (sluice, isJson) => printChange(await sluice.reviewMap(repos, decision), isJson)),
      );

  map
    .command('apply')
    .description('make the map what a build chose, removals included; an earlier build undoes it')
    .argument('[build]', 'default: the newest that is done, and not a trial')
    .addHelpText('after', examples('map apply'))
    .action((id: string | undefined, _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => printChange(await sluice.applyMapBuild(id), isJson)),
    );

  map
    .command('builds')
    .description('list the builds')
    .addHelpText('after', examples('map builds --json'))
    .action((_flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => (isJson ? printJson : printBuilds)(await sluice.mapBuilds())),
    );

  map
    .command('compare')
    .description('score builds side by side, or one beside the baseline that ranks on stars')
    .argument('[build...]', 'ids, and perhaps "baseline" (default: the newest build)')
    .addHelpText('after', examples('map compare', 'map compare 3f9a 77c0 baseline'))
    .action((names: string[], _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) =>
        (isJson ? printJson : printComparison)(await sluice.compareMaps(names)),
      ),
    );

  map
    .command('people')
    .description('list who is active on the sources, and on the candidates under review')
    .option('--repo <list>', 'only on these repos', list)
    .option('--tag <slug>', 'only on repos with this niche tag')
    .option('--days <count>', 'only people active this lately (default: 90)', wholeNumber(1))
    .option('--all', 'everyone ever seen')
    .option('--csv', 'print CSV, for a spreadsheet')
    .addHelpText('after', examples('map people --days 30', 'map people --tag can-diagnostics --csv > people.csv'))
    .action((flags: { repo?: string[]; tag?: string; days?: number; all?: boolean; csv?: boolean }, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        if (flags.all && flags.days) throw new UsageError('give --all or --days, not both');
        const query: PeopleQuery = { repos: flags.repo, tag: flags.tag, withinDays: flags.all ? null : flags.days };
        await (flags.csv ? printCsv : isJson ? printJson : printPeople)(await sluice.mapPeople(query));
      }),
    );
}

async function printChange(change: MapChange, isJson: boolean): Promise<void> {
  const lines = [...change.added.map((repo) => `Added ${repo}.`), ...change.removed.map((repo) => `Removed ${repo}.`)];
  if (isJson) await printJson([change]);
  else if (!change.isApplied) say('Published, not yet applied: it takes effect as soon as the map stage gets to it.');
  else say(...(lines.length > 0 ? lines : ['Recorded. The map is as it was.']));
}

function printCsv(people: MapPerson[]): void {
  const rows = people.map(({ login, isContributor, signals, lastAt, repos, nicheTags }) => [
    login,
    isContributor,
    signals,
    lastAt,
    repos.join(' '),
    nicheTags.join(' '),
  ]);
  process.stdout.write(
    [['login', 'isContributor', 'signals', 'lastAt', 'repos', 'nicheTags'], ...rows].map(csvLine).join(''),
  );
}
