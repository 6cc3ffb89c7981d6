import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type * as z from 'zod';
import { board, decide, readmit } from '../server/api/board.js';
import { kills, stats, why } from '../server/api/history.js';
import { build, cancelBuild, estimateBuild, map, review, startBuild } from '../server/api/map.js';
import type { Operation } from '../server/api/operation.js';
import { curateSource, sources } from '../server/api/sources.js';

interface Tool {
  operation: Operation;
  annotations: ToolAnnotations;
}

const reading = (operation: Operation): Tool => ({
  operation,
  annotations: { readOnlyHint: true, openWorldHint: false },
});
const writing = (operation: Operation, annotations?: ToolAnnotations): Tool => ({
  operation,
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false, ...annotations },
});

/** A model pays for every word that it reads, so its lists are short unless it asks for more. */
function brief(operation: Operation, defaults: Record<string, number>): Operation {
  const fields = Object.entries(defaults).map(([name, value]) => {
    const field = operation.input.shape[name] as z.ZodDefault<z.ZodNumber>;
    return [name, field.unwrap().default(value).meta({ description: field.description })];
  });
  return { ...operation, input: operation.input.extend(Object.fromEntries(fields)) };
}

export const TOOLS: Record<string, Tool> = {
  board: reading(brief(board, { limit: 10, sightings: 3 })),
  why: reading(brief(why, { limit: 20, sightings: 0 })),
  decide: writing(decide, { destructiveHint: true }),
  readmit: writing(readmit),
  sources: reading(sources),
  curate_source: writing(curateSource),
  stats: reading(stats),
  kills: reading(brief(kills, { limit: 25 })),
  map_estimate: reading(estimateBuild),
  map_build: writing(startBuild, { openWorldHint: true }),
  map_status: reading(build),
  map_cancel: writing(cancelBuild),
  map_show: reading(brief(map, { limit: 15 })),
  map_review: writing(review),
};
