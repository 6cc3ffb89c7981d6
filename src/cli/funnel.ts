import type { Funnel } from '../app/funnel.js';
import { number, percent } from '../runtime/figures.js';
import { printMoney } from './money.js';
import { say } from './output.js';
import { printTable } from './table.js';

interface Line {
  label: string;
  count: number | null;
  /** What the count is a share of. */
  whole?: number;
}

const BAR_WIDTH = 24;

export async function printFunnel({ sources, signals, rejected, llm }: Funnel): Promise<void> {
  const lines: Line[] = [
    ...(sources.in > 0
      ? [...stepsOf('Scan requests', sources, 'admitted', sources.admitted), { label: '', count: null }]
      : []),
    ...stepsOf('Signals', signals, 'queued for the board', signals.queued),
    ...(rejected > 0 ? [{ label: 'Rejected rows', count: rejected }] : []),
  ];
  const share = ({ count, whole }: Line) => (count !== null && whole ? count / whole : null);
  await printTable(
    lines.map((line) => ({ ...line, share: share(line) })),
    [
      { head: '', cell: ({ label }) => label },
      { head: '', cell: ({ count }) => (count === null ? null : number(count)), isRight: true },
      { head: '', cell: ({ share }) => (share === null ? null : percent(share, 1)), isRight: true },
      { head: '', cell: ({ share }) => (share ? '█'.repeat(Math.round(Math.min(1, share) * BAR_WIDTH)) || '▏' : null) },
    ],
    { hasHead: false },
  );
  await printMoney(llm);
  if (llm.unanalysed === 0) return;
  const why = llm.overBudget > 0 ? `, ${number(llm.overBudget)} for the daily budget` : '';
  say(`Queued unanalysed: ${number(llm.unanalysed)}${why}. \`sluice analyze\` catches up.`);
}

function stepsOf(
  name: string,
  { in: whole, dropped }: Pick<Funnel['signals'], 'in' | 'dropped'>,
  end: string,
  passed: number,
): Line[] {
  const drops = Object.entries(dropped).map(([gate, count]) => ({ label: `  dropped by ${gate}`, count, whole }));
  const underWay = drops.reduce((left, { count }) => left - count, whole - passed);
  return [
    { label: name, count: whole },
    ...drops,
    ...(underWay > 0 ? [{ label: '  under way', count: underWay, whole }] : []),
    { label: `  ${end}`, count: passed, whole },
  ];
}
