import { Dice } from './dice.js';
import { hour } from './sluice.js';

const SOURCES = ['blog', 'forum', 'letters', 'radio', 'wire', 'zine'];

/** Made-up signals in time order, in which several sources tell each story, so that their order decides every card. */
export function backfill(count: number, seed = 1) {
  const dice = new Dice(seed);
  return Array.from({ length: count }, (_, index) => {
    const story = ((index >> 2) + dice.below(3)).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    const source = dice.pick(SOURCES);
    const url = `https://${dice.pick([source, 'home'])}.example/${story}`;
    return { source, at: hour(index / 2), url, title: `${story}db ${story}ware ${story}kit launches` };
  });
}
