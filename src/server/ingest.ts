import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import pLimit from 'p-limit';
import { BadBatch } from '../app/batch.js';
import { messageOf } from '../runtime/errors.js';
import type { AppParts } from './app.js';
import { sluiceFor } from './calls.js';

/** Bounds memory: other requests wait with their bodies unread, which holds their producers back. */
const BATCHES_AT_ONCE = 8;
const STATUS_OF = { unreadable: 400, 'key-reused': 409, 'too-large': 413 } as const;

export function ingestRoutes({ sluice, logger }: AppParts) {
  const inTurn = pLimit(BATCHES_AT_ONCE);
  return new Hono<{ Bindings: HttpBindings }>().post('/api/events', async (c) => {
    const { publishBatch } = sluiceFor(c, sluice);
    const options = {
      key: c.req.header('idempotency-key') || undefined,
      size: Number(c.req.header('content-length') ?? 0),
    };
    // A refusal stops the reading, and must still reach the producer.
    const body = c.env.incoming.iterator({ destroyOnReturn: false });
    const result = await inTurn(publishBatch, body, options).catch((error: unknown) => {
      if (error instanceof BadBatch) throw new HTTPException(STATUS_OF[error.fault], { message: error.message });
      // Producers retry on 5xx and give up on 4xx, so no fault of the log's may pass for theirs.
      logger.warn({ cause: messageOf(error) }, 'a batch was not acknowledged');
      throw new HTTPException(503, { message: 'the batch was not acknowledged; send it again with the same key' });
    });
    return c.json(result, result.rejected === 0 ? 200 : result.published > 0 ? 207 : 422);
  });
}
