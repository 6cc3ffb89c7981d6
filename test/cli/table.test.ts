import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { printTable } from '../../src/cli/table.js';

const ROW = { title: '漢字 and a long headline '.repeat(3).trim(), link: 'https://a.example/story' };
const COLUMNS = [
  { head: 'id', cell: () => '0123456789abcdef' },
  { head: 'seen', cell: () => '2026-03-01', isExpendable: true },
  { head: 'title', cell: ({ title }) => title, isFlexible: true },
  { head: 'link', cell: ({ link }) => link, mayGoBelow: true },
];

async function linesAt(columns: number) {
  let text = '';
  const stdout = { isTTY: true, columns, write: (more) => (text += more) };
  const spy = vi.spyOn(process, 'stdout', 'get').mockReturnValue(stdout);
  onTestFinished(() => spy.mockRestore());
  await printTable([ROW], COLUMNS);
  return text.trimEnd().split('\n').slice(1);
}

describe('a table in a terminal', () => {
  it.each([140, 0])('has a line a row if it fits in %d columns, or their number is unknown', async (columns) => {
    expect(await linesAt(columns)).toEqual([`0123456789abcdef  2026-03-01  ${ROW.title}  ${ROW.link}`]);
  });

  it('puts a link below, whole, before it cuts a title', async () => {
    expect(await linesAt(110)).toEqual([`0123456789abcdef  2026-03-01  ${ROW.title}`, `  ${ROW.link}`]);
  });

  it('gives up a column for a cramped title, and counts wide characters', async () => {
    expect(await linesAt(50)).toEqual(['0123456789abcdef  漢字 and a long headline 漢字 a…', `  ${ROW.link}`]);
  });
});
