import avro from 'avsc';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Decision } from '../../../src/events/decision.js';
import { EVENT_COLUMNS, readDecision, readScanEvent, readSignal } from '../../../src/events/intake/index.js';
import { ScanEvent } from '../../../src/events/scan-event.js';
import { Signal } from '../../../src/events/signal.js';
import { BadEvent } from '../../../src/runtime/errors.js';
import { avroSchemaOf } from '../../../src/runtime/schema/avro-schema.js';
import { presenter } from '../../../src/runtime/schema/presenter.js';

const NOW = Date.UTC(2026, 5, 1);
const piece = fc.constantFrom(...'0159.,-/:% ß\n"[]{}\ud83d', '2026-03-24', '1969', 'Mar', 'a/b', '.git', 'https://x');
const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
const value = fc.oneof(
  { arbitrary: text, weight: 4 },
  fc.double(),
  fc.maxSafeInteger(),
  fc.jsonValue(),
  fc.array(text),
);
const fields = fc.dictionary(fc.constantFrom(...EVENT_COLUMNS, '__proto__', 'stars', '7'), value, { maxKeys: 3 });

it.each([
  ['signal', readSignal, Signal, { source: 's', title: 't' }],
  ['decision', readDecision, Decision, { subject: 'a/b', decision: 'kill' }],
  ['scan event', readScanEvent, ScanEvent, { type: 'source-score', source: 's', score: 1 }],
])('refuses a %s, or gives one that the log and export carry unchanged', (_, read, definition, base) => {
  const type = avro.Type.forSchema(avroSchemaOf(definition));
  const present = presenter(definition);
  let accepted = 0;
  fc.assert(
    fc.property(fields, (extra) => {
      let event;
      try {
        event = read({ ...base, ...extra }, NOW);
      } catch (error) {
        expect(error).toBeInstanceOf(BadEvent);
        return;
      }
      accepted++;
      const stored = type.fromBuffer(type.toBuffer(event));
      for (const form of [event, stored, JSON.parse(JSON.stringify(present(event)))]) {
        expect(read(form, NOW + 1, 'other')).toEqual(event);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(accepted).toBeGreaterThan(1000);
});
