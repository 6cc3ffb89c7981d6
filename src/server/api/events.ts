import * as z from 'zod';
import type { BatchResult } from '../../app/batch.js';
import { Decision } from '../../events/decision.js';
import { ScanEvent } from '../../events/scan-event.js';
import { Analysis, Signal } from '../../events/signal.js';

// What producers write, derived from the events: whatever is not required may be left out.

const at = z.string().optional().describe('When it happened. Default: now. A time without a zone is UTC.');

const SignalInput = Signal.partial()
  .required({ source: true })
  .extend({ type: z.literal('signal').optional(), at, analysis: Analysis.partial().nullish() })
  .loose()
  .meta({
    id: 'SignalInput',
    description: `${Signal.description} Other fields are kept as metadata.`,
    examples: [{ source: 'blog', url: 'https://blog.example/widget', title: 'Widget 2.0 is out' }],
  });

const DecisionEvent = Decision.partial()
  .required({ subject: true, decision: true })
  .extend({ type: z.literal('decision').optional(), at })
  .meta({ id: 'DecisionEvent', description: Decision.description });

const ScanEventInput = ScanEvent.partial()
  .required({ type: true, source: true })
  .extend({ at })
  .meta({ id: 'ScanEventInput', description: ScanEvent.description });

export const EventInput = z.union([SignalInput, DecisionEvent, ScanEventInput]);

export const BatchAnswer = z
  .object({
    published: z.int(),
    rejected: z.int(),
    rejections: z
      .array(z.object({ file: z.string(), line: z.int(), cause: z.string() }))
      .describe('The first few. All are in dead-letters.'),
    isRetry: z.boolean().describe('An earlier request with this key published it, and this was its answer.'),
  })
  .meta({ id: 'BatchResult' }) satisfies z.ZodType<BatchResult>;
