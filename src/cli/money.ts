import type { LlmFigures } from '../app/llm-figures.js';
import { dollars, number, plural } from '../runtime/figures.js';
import { say } from './output.js';
import { printTable } from './table.js';

/** Dollars are left out where no price is known. */
export function costOf({ tokens, usd }: { tokens: number; usd: number }): string {
  return `${plural(Math.round(tokens), 'token')}${usd > 0 ? `, ${dollars(usd)}` : ''}`;
}

/** What the LLM cost, and what each gate saved. */
export async function printMoney(llm: LlmFigures): Promise<void> {
  const { calls, tokens, usd, analysed, cached, avoided, saved } = llm;
  if (calls === 0) return;
  const spared = [...Object.entries(avoided), ...(cached > 0 ? [['the cache', cached] as const] : [])];
  const whole = spared.reduce((sum, [, count]) => sum + count, 0);
  const savedBy = (label: string, signals: number) => {
    const part = (amount = 0) => (amount * signals) / whole;
    return { label, signals, calls: part(saved?.calls), tokens: part(saved?.tokens), usd: part(saved?.usd) };
  };
  const savings = [savedBy('Saved, about', whole), ...spared.map(([gate, count]) => savedBy(`  by ${gate}`, count))];
  say('');
  await printTable(
    [{ label: 'Spent', signals: analysed, calls, tokens, usd }, ...(saved && whole ? savings : [])],
    [
      { head: 'LLM', cell: (row) => row.label },
      { head: 'signals', cell: (row) => number(row.signals), isRight: true },
      { head: 'calls', cell: (row) => number(Math.round(row.calls)), isRight: true },
      { head: 'tokens', cell: (row) => number(Math.round(row.tokens)), isRight: true },
      { head: 'cost', cell: (row) => (usd > 0 || llm.unpricedTokens === 0 ? dollars(row.usd) : '?'), isRight: true },
    ],
  );
  if (llm.unpricedTokens > 0)
    say(`No price is known for ${plural(llm.unpricedTokens, 'token')}: set llm.prices in the config.`);
}
