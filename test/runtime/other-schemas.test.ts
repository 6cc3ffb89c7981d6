import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { BadEvent } from '../../src/runtime/errors.js';
import { record } from '../../src/runtime/schema/fields.js';
import { topic } from '../../src/runtime/topic.js';
import { codecOf, UnknownSchema } from '../../src/runtime/wire/codec.js';
import { Wire } from '../../src/runtime/wire/wire.js';
import { never } from '../support/log.js';

const root = mkdtempSync(join(tmpdir(), 'sluice-'));
afterAll(() => rmSync(root, { recursive: true }));
vi.mock('../../src/runtime/package-root.js', () => ({ packageRoot: () => root }));

/** A count of 2^51, as a zigzag varint. */
const HUGE = [0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x08];

describe('a record that an earlier release wrote', () => {
  const Old = record('Shelf', 'A made-up event.', {
    books: z.array(record('Book', '', { pages: z.int(), title: z.string() })),
    dropped: z.array(z.number()),
    name: z.string(),
  });
  const Today = record('Shelf', 'A made-up event.', {
    name: z.string(),
    books: z.array(record('Book', '', { title: z.string(), author: z.string().nullable(), pages: z.number() })),
    room: z.string().nullable(),
  });
  mkdirSync(join(root, 'schemas/released/0.0.1'), { recursive: true });
  writeFileSync(join(root, 'schemas/released/0.0.1/Shelf.avsc'), JSON.stringify(codecOf(Old).schema));
  const [old, today] = [codecOf(Old), codecOf(Today)];

  it('is read in the shape of today, inside lists too, and in a pack beside newer ones', () => {
    const newer = { name: 'new', books: [], room: 'hall' };
    const older = old.encode({ books: [{ pages: 3, title: 'Tides' }], dropped: [1, 2], name: 'old' });
    expect(today.decodeAll(Buffer.concat([older, today.encode(newer)]))).toEqual([
      { name: 'old', books: [{ title: 'Tides', author: null, pages: 3 }], room: null },
      newer,
    ]);
  });

  it.each([
    ['a list that is read', HUGE],
    ['a list that is passed over', [0, ...HUGE]],
    ['a list that steps back to its own start', [0, 1, 3]],
  ])('is refused if the count is corrupt before %s', (_, body) => {
    expect(() => today.decode(Buffer.concat([old.header, Buffer.from(body)]))).toThrow(BadEvent);
  });

  it('stops the stage, and is no dead letter, if a later release wrote it', () => {
    expect(() => old.decode(today.encode({ name: '', books: [], room: null }))).toThrow(UnknownSchema);
  });
});

describe("a record in an outside producer's schema", () => {
  const open = topic('open', record('Any', '', {}), { intake: (row) => row as never });
  async function read(type: unknown, body: number[] | Buffer) {
    const schema = { type: 'record', name: 'Outer', fields: [{ name: 'field', type }] };
    const wire = new Wire({ register: async () => 1, lookUp: async () => schema });
    const value = Buffer.concat([Buffer.from([0, 0, 0, 0, 1]), Buffer.from(body)]);
    const stored = { offset: 0, timestampMs: 0, key: null, value };
    await wire.prepareToRead([stored], never);
    return wire.read(open, stored);
  }

  it('is read, with its lists and maps', async () => {
    const type = { type: 'map', values: { type: 'array', items: 'int' } };
    expect(await read(type, [2, 2, 97, 4, 2, 4, 0, 0])).toEqual([{ field: { a: [1, 2] } }]);
  });

  it.each<[string, unknown, number[] | Buffer]>([
    ['the count of a list', { type: 'array', items: 'int' }, HUGE],
    ['the count of a list of nothing', { type: 'array', items: 'null' }, HUGE],
    ['the count of a map', { type: 'map', values: 'null' }, HUGE],
    ['the length of a string', 'string', HUGE],
    ['the length of bytes', 'bytes', HUGE],
    ['a negative length', 'string', [1, 0]],
    ['a negative length in a list', { type: 'array', items: 'string' }, [...HUGE, 1]],
    ['nesting without end', ['null', 'Outer'], Buffer.alloc(200_000, 2)],
    ['a record that holds itself', 'Outer', []],
  ])('is refused for %s', async (_, type, body) => {
    await expect(read(type, body)).rejects.toThrow(BadEvent);
  });
});
