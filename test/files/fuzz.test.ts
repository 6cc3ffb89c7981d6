import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { chunksOf, readAll } from '../support/rows.js';

const SEEDED = { seed: 1, numRuns: 400 };
const piece = fc.constantFrom(...'"",,;|\t\n\n {}[]\\:#/`\0aé日😀', '\r\n', 'null', 'NaN', '{"title":"t"}');
const noise = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));
const chunkBytes = fc.integer({ min: 1, max: 64 });

it('reads back any objects written as JSON', async () => {
  const rows = fc.array(fc.record({ title: noise, extra: fc.array(fc.dictionary(noise, noise), { maxLength: 2 }) }));
  const layout = fc.constantFrom(
    (values) => values.map((value) => JSON.stringify(value)).join('\n'),
    (values) => values.map((value) => JSON.stringify(value, null, 2)).join('\n'),
    (values) => JSON.stringify(values),
    (values) => JSON.stringify(values, null, '\t'),
  );
  await fc.assert(
    fc.asyncProperty(rows, layout, chunkBytes, async (values, write, size) => {
      const read = await readAll(chunksOf(write(values), size));
      expect([read.values, read.bad, read.refusal]).toEqual([values, [], null]);
    }),
    { ...SEEDED, numRuns: 150 },
  );
});

it('reads back any cells written as a table', async () => {
  const rows = fc.array(fc.record({ title: noise, source: fc.constant('s'), content: noise }));
  const tidy = (cell) => cell.replaceAll('\r\n', '\n').trim() || null;
  await fc.assert(
    fc.asyncProperty(rows, fc.constantFrom(...',;\t|'), chunkBytes, async (values, delimiter, size) => {
      const text = stringify(values, { header: true, columns: ['title', 'source', 'content'], delimiter });
      const read = await readAll(chunksOf(text, size));
      const expected = values.map((row) => ({ ...row, title: tidy(row.title), content: tidy(row.content) }));
      expect([read.values, read.bad, read.refusal]).toEqual([expected, [], null]);
    }),
    SEEDED,
  );
});

it('makes the same of any text, however it is chunked or packed, and never crashes', async () => {
  const start = fc.constantFrom('', '[', '[{', '{\n"', '{}\n', 'source,title\n', 'source\ttitle\r');
  await fc.assert(
    fc.asyncProperty(start, noise, chunkBytes, async (first, rest, size) => {
      const whole = await readAll(first + rest);
      expect(await readAll(chunksOf(first + rest, size))).toEqual(whole);
      expect(await readAll(gzipSync(first + rest))).toEqual(whole);
    }),
    SEEDED,
  );
});

it('gives only true rows of a gzip file that is cut anywhere, and says that it is cut', async () => {
  const values = Array.from({ length: 50 }, (_, index) => ({ source: 's', title: `title ${index * 7919}` }));
  const packed = gzipSync(stringify(values, { header: true }));
  for (let length = 2; length < packed.length; length++) {
    const read = await readAll(packed.subarray(0, length));
    expect(read.refusal).toMatch(/cut-off/);
    expect([read.values, read.bad]).toEqual([values.slice(0, read.values.length), []]);
  }
});
