import { isDeepStrictEqual } from 'node:util';
import type { Mismatch, Verification } from '../../replay/verify/verify.js';
import { number, plural } from '../../runtime/figures.js';
import { say } from '../output.js';
import { printTable } from '../table.js';

export async function printVerification({ stages, difference }: Verification): Promise<void> {
  if (difference) return printMismatch(difference);
  const rows = Object.entries(stages).filter(([, { commits }]) => commits > 0);
  if (rows.length === 0) return say('No difference: the log has no processed history.');
  const counts = (['commits', 'records', 'verdicts', 'outputs'] as const).map((name) => ({
    head: { commits: 'commits', records: 'records read', verdicts: 'verdicts', outputs: 'other outputs' }[name],
    cell: ([, checked]: (typeof rows)[number]) => number(checked[name]),
    isRight: true,
  }));
  await printTable(rows, [{ head: 'stage', cell: ([stage]) => stage }, ...counts]);
  const verdicts = rows.reduce((sum, [, checked]) => sum + checked.verdicts, 0);
  say('', `No difference: the rerun gave the same ${plural(verdicts, 'verdict')}, in the same order.`);
}

async function printMismatch({ stage, partition, topic, offset, recorded, replayed }: Mismatch): Promise<void> {
  say(
    `The stage ${stage} differs in partition ${partition}, in ${topic}${offset === null ? '' : ` at offset ${offset}`}.`,
  );
  if (recorded === null) say('The log lacks what the rerun gave.');
  if (replayed === null) say('The rerun did not give what the log holds.');
  const [before, after] = [recorded, replayed].map((side) => (side ?? {}) as Record<string, unknown>);
  const fields = Object.keys({ ...before, ...after }).filter(
    (field) => (before?.[field] ?? after?.[field] ?? null) !== null,
  );
  const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  say('');
  await printTable(fields, [
    { head: '', cell: (field) => (isDeepStrictEqual(before?.[field], after?.[field]) ? '' : '*') },
    { head: 'field', cell: (field) => field },
    { head: 'recorded', cell: (field) => shown(before?.[field]), isFlexible: true },
    { head: 'replayed', cell: (field) => shown(after?.[field]), isFlexible: true },
  ]);
}
