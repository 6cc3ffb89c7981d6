import { cardJournal } from './cards.js';
import { countFold, rejectionFold } from './counts.js';
import { MAP_SHELVES } from './map.js';
import { batchShelf, deliveryShelf, healthShelf, importShelf, inForceShelf, killShelf, spendShelf } from './shelves.js';
import { verdictFold } from './verdicts.js';
import type { Fold } from './view-store.js';

/** All that the view holds. Folding the same topics always gives the same answers, so it can be deleted. */
export const FOLDS: Fold[] = [
  cardJournal,
  verdictFold,
  countFold,
  rejectionFold,
  killShelf,
  inForceShelf,
  importShelf,
  batchShelf,
  spendShelf,
  deliveryShelf,
  healthShelf,
  ...MAP_SHELVES,
];
