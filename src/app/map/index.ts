import { buildMap, followMapBuild, startMapBuild } from './build.js';
import { estimateMapBuild } from './estimate.js';
import { mapPeople } from './people.js';
import { applyMapBuild, cancelMapBuild, reviewMap } from './review.js';
import { compareMaps, mapBuild, mapBuilds, showMap } from './show.js';

export const MAP_OPERATIONS = {
  /** Builds a source map, and waits for the end. */
  buildMap,
  /** Starts a build and gives its id. It goes on in the background for as long as the log is open. */
  startMapBuild,
  /** Runs a build to its end, or waits for whoever does: the named one, else the running one, else the newest. */
  followMapBuild,
  /** What a build would cost. It spends and logs nothing. */
  estimateMapBuild,
  /** Stops the named build, or the running one. */
  cancelMapBuild,
  /** How the named build stands now, or the newest. */
  mapBuild,
  /** Every build, newest first. */
  mapBuilds,
  /** A finished build's candidates and views. Null if no build has finished. */
  showMap,
  /** Accepts or rejects candidates. That stands through later builds. */
  reviewMap,
  /** Makes the map what a build chose, removals included. Applying an earlier build undoes it. */
  applyMapBuild,
  /** Builds side by side, or one beside the star baseline. */
  compareMaps,
  /** Who is active where. */
  mapPeople,
};
