import type { Command } from 'commander';
import type { PolicyChange } from '../../app/policy.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { printJson, say } from '../output.js';
import { printTable } from '../table.js';

const CHOICE = 'default, classic, or a YAML or JSON file';

export function addPolicy(program: Command): void {
  const policy = program
    .command('policy')
    .description('show, compare or change the policy in force')
    .addHelpText('after', examples('policy show > policy.yaml', 'policy diff classic', 'policy apply policy.yaml'));

  policy
    .command('show', { isDefault: true })
    .description('print the policy in force, as a policy file')
    .action((_flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const inForce = await sluice.policy();
        if (isJson) await printJson([inForce]);
        else say(...(await import('yaml')).stringify(inForce).trimEnd().split('\n'));
      }),
    );

  policy
    .command('diff')
    .description('show what applying a policy would change')
    .argument('<policy>', CHOICE)
    .action((choice: string, _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) =>
        printChanges(await sluice.diffPolicy(choice), isJson, ['in force', choice]),
      ),
    );

  policy
    .command('apply')
    .description('put a policy in force: for --org, or else for every org that has none of its own')
    .argument('<policy>', CHOICE)
    .action((choice: string, _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) =>
        printChanges(await sluice.applyPolicy(choice), isJson, ['was', 'now']),
      ),
    );
}

async function printChanges(
  changes: PolicyChange[],
  isJson: boolean,
  [before, after]: [string, string],
): Promise<void> {
  if (isJson) return printJson(changes);
  if (changes.length === 0) return say('No setting differs from the policy in force.');
  await printTable(changes, [
    { head: 'setting', cell: ({ setting }) => setting },
    { head: before, cell: ({ from }) => JSON.stringify(from), isFlexible: true },
    { head: after, cell: ({ to }) => JSON.stringify(to), isFlexible: true },
  ]);
}
