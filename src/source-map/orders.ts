import { Order } from '../control/orders.js';
import type { MapVerdict } from '../events/candidate.js';
import type { Choice } from './members.js';

export const cancelBuild = new Order<{ build: string }>('map-cancel');
/** A user's word on a candidate. It stands through later builds. */
export const reviewSource = new Order<{ verdict: MapVerdict; isAccepted: boolean }>('map-review');
/** Makes the map what a build chose, removals included. */
export const applyBuild = new Order<Choice & { build: string }>('map-apply');
