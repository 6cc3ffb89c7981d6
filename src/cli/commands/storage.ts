import { type Command, InvalidArgumentError } from 'commander';
import { backUp, type Copy, migrate, restoreBackup } from '../../app/storage.js';
import type { Retention } from '../../app/upkeep.js';
import { number, plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { sluiceOptionsOf, withSluice } from '../open.js';
import type { GlobalOptions } from '../options.js';
import { printJson, say } from '../output.js';
import { withProgress } from '../progress.js';

export function addStorage(program: Command): void {
  program
    .command('backup')
    .description('copy the embedded log as it stands, even while Sluice runs')
    .argument('<dir>', 'a new or empty folder')
    .addHelpText('after', examples('backup backups/monday'))
    .action(async (dir: string, _flags, command: Command) => {
      const copy = await backUp(dir, sluiceOptionsOf(command));
      await report(command, copy, `Backed up ${sizeOf(copy)} to ${copy.folder}.`);
    });

  program
    .command('restore')
    .description('bring back a backup, into a data folder that has no log')
    .argument('<dir>', 'a folder that backup wrote')
    .addHelpText('after', examples('restore backups/monday --data recovered'))
    .action(async (dir: string, _flags, command: Command) => {
      const copy = await restoreBackup(dir, sluiceOptionsOf(command));
      await report(command, copy, `Restored ${sizeOf(copy)} to ${copy.folder}.`);
    });

  program
    .command('migrate')
    .description('move the embedded log to Kafka, with one partition a topic; run it again if it is cut short')
    .addHelpText('after', examples('migrate --brokers localhost:9092 --prefix sluice.'))
    .action(async (_flags, command: Command) => {
      const moved = await withProgress((onProgress) => migrate(sluiceOptionsOf(command), onProgress));
      await report(command, moved, `Moved ${plural(moved.records, 'record')}. From now on, add ${moved.options}`);
    });

  program
    .command('retention')
    .description('show or set how long old signals and verdicts are kept; setting it deletes older ones at once')
    .argument('[period]', 'days, such as 90d, or forever', retentionOf)
    .addHelpText('after', examples('retention', 'retention 90d', 'retention forever'))
    .action((given: Retention | undefined, _flags, command: Command) =>
      withSluice(command, async (sluice) => {
        const { days } = await (given ? sluice.setRetention(given) : sluice.retention());
        const line =
          days === null
            ? 'History is kept forever.'
            : `History is kept for ${plural(days, 'day')}. replay, why and readmit reach no further back.`;
        await report(command, { days }, line);
      }),
    );
}

function retentionOf(text: string): Retention {
  if (text === 'forever') return { days: null };
  if (/^[1-9]\d{0,4}d$/.test(text)) return { days: Number.parseInt(text, 10) };
  throw new InvalidArgumentError('It must be a number of days, such as 90d, or forever.');
}

function sizeOf({ bytes }: Copy): string {
  return `${number(Math.ceil(bytes / 1024))} KiB`;
}

async function report(command: Command, value: object, line: string): Promise<void> {
  if (command.optsWithGlobals<GlobalOptions>().json) await printJson([value]);
  else say(line);
}
