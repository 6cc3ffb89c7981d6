import type { Command } from 'commander';
import { number } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { EXIT, printJson } from '../output.js';
import { printTable } from '../table.js';

export function addDeliver(program: Command): void {
  program
    .command('deliver')
    .description('send the cards that wait, sync decisions with Paperclip, and show how each delivery stands')
    .addHelpText('after', examples('deliver', 'deliver --json'))
    .action((_flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const statuses = await sluice.deliver();
        if (statuses.some(({ failure }) => failure)) process.exitCode = EXIT.finding;
        if (isJson) return printJson(statuses);
        await printTable(statuses, [
          { head: 'delivery', cell: ({ name }) => name },
          {
            head: 'sent today',
            cell: (each) => `${number(each.sentToday)} of ${number(each.dailyLimit)}`,
            isRight: true,
          },
          { head: 'waiting', cell: ({ waiting }) => number(waiting), isRight: true },
          { head: 'state', cell: ({ failure }) => failure ?? 'ok', isFlexible: true },
        ]);
      }),
    );
}
