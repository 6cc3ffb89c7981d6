import type { Command } from 'commander';
import type { Acknowledgement, DecisionInput, DecisionResult } from '../../app/decide.js';
import { DECISIONS } from '../../events/decision.js';
import { plural } from '../../runtime/figures.js';
import { examples } from '../help.js';
import { withSluice } from '../open.js';
import { list } from '../options.js';
import { EXIT, minute, printJson, say } from '../output.js';

const NOT_YET = 'Published, not yet applied: it takes effect as soon as the triage stage gets to it.';

export function addDecide(program: Command): void {
  program
    .command('decide')
    .description('approve, dismiss or KILL a subject, or undo the latest decision on it')
    .argument('<subject>', 'a card id, a URL or owner/repo; it needs no card')
    .argument('<decision>', DECISIONS.join(', '))
    .option('--reason <text>', 'why')
    .option('--tags <list>', 'tech stack tags (default: those of the card and the reason)', list)
    .option('--forever', 'a KILL that never expires')
    .addHelpText(
      'after',
      examples(
        'decide acme/widget KILL --reason "abandoned" --tags rust',
        'decide https://example.com/post BUILD',
        'decide acme/widget UNDO',
      ),
    )
    .action(
      (
        subject: string,
        decision: DecisionInput['decision'],
        flags: { reason?: string; tags?: string[]; forever?: boolean },
        command: Command,
      ) =>
        withSluice(command, async (sluice, isJson) => {
          const { reason, tags: techStackTags, forever } = flags;
          const result = await sluice.decide({ subject, decision, reason, techStackTags, forever, origin: 'cli' });
          await report(result, isJson, () => effectsOf(result));
        }),
    );

  program
    .command('readmit')
    .description('give a dropped or wrongly merged signal a card of its own')
    .argument('<url>', "the signal's URL, or its subject")
    .addHelpText('after', examples('readmit https://example.com/post'))
    .action((url: string, _flags, command: Command) =>
      withSluice(command, async (sluice, isJson) => {
        const result = await sluice.readmit(url);
        await report(result, isJson, () => [`${result.subject} now has its own card, ${result.card}.`]);
      }),
    );
}

async function report(result: Acknowledgement, isJson: boolean, applied: () => string[]): Promise<void> {
  if (result.state === 'refused') process.exitCode = EXIT.finding;
  if (isJson) await printJson([result]);
  else if (result.state === 'refused') say(`Nothing changed for ${result.subject}: ${result.refusal}.`);
  else say(...(result.state === 'published' ? [NOT_YET] : applied()));
}

function effectsOf({
  decision,
  undone,
  subject,
  card,
  status,
  repo,
  otherCards = 0,
  blockedUntil,
}: DecisionResult): string[] {
  const lines = [
    undone ? `Undid the ${undone} of ${subject}.` : `${decision} ${subject}.`,
    card ? `Its card, ${card}, is now ${status}.` : 'It has no card.',
  ];
  if (otherCards > 0)
    lines.push(`${undone ? 'Opened again' : 'Closed'}: ${plural(otherCards, 'other card')} of ${repo}.`);
  if (blockedUntil) {
    const what = repo ? `Signals about ${repo} or anything in it, and its scans, are` : 'Signals about it are';
    lines.push(`${what} blocked ${blockedUntil === 'forever' ? blockedUntil : `until ${minute(blockedUntil)} UTC`}.`);
  }
  return lines;
}
