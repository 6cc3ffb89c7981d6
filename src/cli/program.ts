import { Command, Help } from 'commander';
import { packageVersion } from '../runtime/package-root.js';
import { addAnalyze } from './commands/analyze.js';
import { addBoard } from './commands/board.js';
import { addDecide } from './commands/decide.js';
import { addDeliver } from './commands/deliver.js';
import { addExport } from './commands/export.js';
import { addKills } from './commands/kills.js';
import { addMap } from './commands/map.js';
import { addPolicy } from './commands/policy.js';
import { addReplay } from './commands/replay.js';
import { addRun } from './commands/run.js';
import { addScan } from './commands/scan.js';
import { addServe } from './commands/serve.js';
import { addSetup } from './commands/setup.js';
import { addSources } from './commands/sources.js';
import { addStats } from './commands/stats.js';
import { addStorage } from './commands/storage.js';
import { addTopology } from './commands/topology.js';
import { addWhy } from './commands/why.js';
import { examples } from './help.js';
import { addGlobalOptions } from './options.js';

/** In the order that help lists them. */
const COMMANDS = [
  addRun,
  addServe,
  addScan,
  addBoard,
  addDecide,
  addAnalyze,
  addDeliver,
  addWhy,
  addStats,
  addKills,
  addSources,
  addMap,
  addPolicy,
  addReplay,
  addExport,
  addTopology,
  addStorage,
  addSetup,
];

export function buildProgram(): Command {
  const program = new Command('sluice')
    .description('One card per real thing: drops duplicates and dead sources before any LLM money is spent.')
    .version(packageVersion())
    .exitOverride()
    .configureHelp({ showGlobalOptions: true, subcommandTerm })
    .showHelpAfterError('(add --help for the options and examples)')
    .addHelpText(
      'after',
      examples('run signals.jsonl', 'board', 'decide acme/widget KILL --reason "abandoned"', 'why acme/widget'),
    )
    .addHelpText(
      'after',
      '\nExit status: 0 for success, 1 for a finding or rejected rows, 2 for a wrong call or configuration.',
    );
  addGlobalOptions(program);
  for (const add of COMMANDS) add(program);
  return program;
}

/** Without "[options]", the list is narrow enough for its descriptions to be wrapped at 80 columns. */
function subcommandTerm(command: Command): string {
  return new Help().subcommandTerm(command).replace(' [options]', '');
}
