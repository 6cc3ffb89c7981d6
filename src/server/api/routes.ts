import { board, card, cardsById, decide, decideMany, readmit } from './board.js';
import { kills, orgs, stats, timeline, verdicts, why } from './history.js';
import { applyBuild, build, builds, cancelBuild, estimateBuild, map, review, startBuild } from './map.js';
import type { Operation } from './operation.js';
import { curateSource, mayScan, sources } from './sources.js';

/** The calls that take and give JSON, by method and path. */
export const ROUTES = {
  'GET /api/board': board,
  'GET /api/cards': cardsById,
  'GET /api/cards/{id}': card,
  'POST /api/decisions': decide,
  'POST /api/decisions/bulk': decideMany,
  'POST /api/readmissions': readmit,
  'GET /api/why': why,
  'GET /api/verdicts': verdicts,
  'GET /api/stats': stats,
  'GET /api/timeline': timeline,
  'GET /api/kills': kills,
  'GET /api/sources': sources,
  'POST /api/sources/curation': curateSource,
  'POST /api/may-scan': mayScan,
  'GET /api/map': map,
  'POST /api/map/reviews': review,
  'POST /api/map/estimate': estimateBuild,
  'POST /api/map/builds': startBuild,
  'GET /api/map/builds': builds,
  'GET /api/map/builds/{id}': build,
  'POST /api/map/builds/{id}/cancel': cancelBuild,
  'POST /api/map/builds/{id}/apply': applyBuild,
  'GET /api/orgs': orgs,
};

export const ROUTE_LIST = Object.entries<Operation>(ROUTES).map(([route, operation]) => {
  const [method, path] = route.split(' ') as ['GET' | 'POST', string];
  return { method, path, operation };
});
