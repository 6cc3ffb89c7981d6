import { allCards, hour, open } from '../support/sluice.js';

export const WIDGET = 'https://github.com/acme/widget';
export const STORY = 'Quiet compiler team ships incremental linker rewrite';
export const RETOLD = 'Quiet compiler team ships incremental linker';
export const NEWS = 'Maintainers announce foundation governance';

export const signal = (hours: number, url: string | null, title?: string, more = {}) => ({
  source: 'feed',
  at: hour(hours),
  url,
  title,
  ...more,
});

export const decision = (hours: number, subject: string, word: string, more = {}) => ({
  type: 'decision',
  at: hour(hours),
  subject,
  decision: word,
  ...more,
});

/** A library that has run these events, with a clock that the test can set. */
export async function after(events, options = {}) {
  const clock = { hours: 24 * 100 };
  const sluice = await open({ now: () => Date.parse(hour(clock.hours)), ...options });
  const report = await sluice.run({ events, ...options });
  const send = async (...more) => (await sluice.run({ events: more })).signals;
  const statuses = async () => Object.fromEntries((await allCards(sluice)).map((card) => [card.subject, card.status]));
  return { sluice, clock, send, statuses, signals: report.signals, cards: await allCards(sluice) };
}
