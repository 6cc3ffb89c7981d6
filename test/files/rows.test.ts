import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readRows } from '../../src/files/rows.js';
import { MAX_EVENT_BYTES } from '../../src/runtime/topic.js';
import { chunksOf, readAll } from '../support/rows.js';

const A = { source: 'blog', title: 'Café, "open"', repoId: 'acme/widget', stars: 12 };
const B = { source: 'news', title: '日本語', repoId: 'acme/gadget', stars: 3 };
const [a, b] = [JSON.stringify(A), JSON.stringify(B)];
const JSONL = `${a}\n${b}\n`;
const PRETTY = JSON.stringify([A, B], null, 2);
const table = (d = ',', header = ['source', 'title', 'repoId', 'stars'].join(d)) =>
  `${header}\nblog${d}"Café, ""open"""${d}acme/widget${d}12\nnews${d}日本語${d}acme/gadget${d}3\n`;

describe('a file as people save it', () => {
  const files = {
    'JSON Lines': JSONL,
    'JSON Lines with blank lines and comments': `// export\n\n${a}\n \n# more\n${b}`,
    'JSON Lines joined from files with byte-order marks': `${a}\n\uFEFF${b}`,
    'JSON with other key spellings': JSONL.replaceAll('repoId', 'Repo_ID'),
    'JSON with trailing commas': `${a.replace('}', ',}')},\n${b},\n`,
    'a JSON array on one line': `[${a},${b}]`,
    'an indented JSON array': PRETTY,
    'a JSON array in a code fence, with a comment': `\`\`\`json\n// it's "ours", [really\n${PRETTY}\n\`\`\`\n`,
    'indented objects one after another': `${JSON.stringify(A, null, 2)}\n${JSON.stringify(B, null, 2)}`,
    CSV: table(),
    TSV: table('\t'),
    'CSV with semicolons and a separator hint': `sep=;\n${table(';')}`,
    'CSV with bars': table('|'),
    'CSV with spaces around cells': table(' , '),
    'CSV with other header spellings': table(',', '"SOURCE", Title ,Repo ID,stars'),
    'CSV under title rows': `"Signals, March\nSource,our scanner\n,,,\n\n${table()}`,
    'CSV with empty rows and columns': `${table().replaceAll('\n', ',,\n\n')},,,,\n`,
    'CSV with its header repeated': table().replace('news', 'source,title,repoId,stars\nnews'),
  };
  it.each(Object.entries(files))('reads %s, whatever its line endings, mark, packing and chunks', async (_, text) => {
    const endings = ['\r\n', '\r', '\r\r\n'].map((ending) => text.replaceAll('\n', ending));
    for (const content of [text, ...endings, `\uFEFF${text}`, gzipSync(`\uFEFF${text}`)]) {
      for (const chunkBytes of [1, 1000]) {
        const { values, bad, refusal } = await readAll(chunksOf(content, chunkBytes));
        expect({ values, bad, refusal }).toEqual({ values: [A, B], bad: [], refusal: null });
      }
    }
  });

  it.each(['', ' \n', '[]', 'source,title\n'])('finds no rows in %j', async (text) => {
    expect(await readAll(text)).toMatchObject({ rows: [], refusal: null });
  });

  it('reads other columns, even a single one', async () => {
    const { values } = await readAll('Our list\nRepo\nacme/widget\n', ['repo', 'stars']);
    expect(values).toEqual([{ repo: 'acme/widget' }]);
  });

  it('keeps the unescaped quotes of a tab-separated file', async () => {
    const { values } = await readAll('source\ttitle\na\t"Widget" is out\nb\tA 5" disk\n');
    expect(values.map((row) => row.title)).toEqual(['"Widget" is out', 'A 5" disk']);
  });

  it('numbers a row by the line where it starts', async () => {
    const { rows } = await readAll('Report\r\nsource,title\r\na,"one\r\ntwo"\r\n\r\nb,\r\n');
    expect(rows).toEqual([
      { line: 3, value: { source: 'a', title: 'one\ntwo' } },
      { line: 6, value: { source: 'b', title: null } },
    ]);
    expect((await readAll(PRETTY)).rows.map((row) => row.line)).toEqual([2, 8]);
  });

  it('loses no cell under an odd, repeated or missing column name', async () => {
    const { values } = await readAll('source,__proto__,n,n,\na,x,007,1.50,y\n');
    expect(JSON.stringify(values)).toBe(
      '[{"source":"a","__proto__":"x","n":"007","n (column 4)":"1.50","column 5":"y"}]',
    );
  });

  it('keeps long ids exact, and reads NaN as null', async () => {
    const { values } = await readAll('{"id":1234567890123456789,"x":1e30}\n{"n":NaN,"title":"NaN,]"}');
    expect(values).toEqual([
      { id: '1234567890123456789', x: 1e30 },
      { n: null, title: 'NaN,]' },
    ]);
  });
});

describe('a bad row', () => {
  const huge = 'x'.repeat(MAX_EVENT_BYTES);
  const deep = `{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  const inTable = (row) => table().replace('news', `${row}\nnews`);
  it.each([
    ['broken JSON', `${a}\n{"source":\n${b}`, 2, /not valid JSON/],
    ['a broken first line', `{"source":\n${JSONL}`, 1, /not valid JSON/],
    ['a line of zero bytes', `\n\0\0\n${JSONL}`, 2, /not valid JSON/],
    ['a first line of prose', `oops\n${JSONL}`, 1, /not valid JSON/],
    ['a line that is no object', `${a}\n[1]\n${b}`, 2, /not a JSON object/],
    ['an element that is no object', `[${a},${b},null]`, 1, /not a JSON object/],
    ['a broken element', `[${a},\n{oops},\n${b}]`, 2, /not valid JSON/],
    ['an oversized line', `${a}\n{"title":"${huge}"}\n${b}`, 2, /256 KiB/],
    ['an oversized element', `[${a},{"title":"${huge}"},${b}]`, 1, /256 KiB/],
    ['an oversized cell of many lines', inTable(`x,"${`${'y'.repeat(99)},z\n`.repeat(3000)}"`), 3, /256 KiB/],
    ['deep nesting', `${a}\n${deep}\n${b}`, 2, /64 levels/],
    ['too many cells', inTable('x,one, two,a/b,1'), 3, /5 cells and the header has 4/],
    ['a quote that never closes', inTable('x,"oops,a/b,1'), 3, /does not close/],
    ['a quote that a later row would close', table().replace('blog', 'x,"oops\nblog'), 2, /does not close/],
    ['another encoding', Buffer.concat([Buffer.from('{"title":"é"}\n', 'latin1'), Buffer.from(JSONL)]), 1, /UTF-8/],
  ])('reports %s and keeps the rows around it', async (_, content, line, error) => {
    const { values, bad, refusal } = await readAll(content);
    expect({ values, refusal }).toEqual({ values: [A, B], refusal: null });
    expect(bad).toEqual([{ line, error: expect.stringMatching(error), text: expect.any(String) }]);
  });

  it('keeps its whole text, unless it is oversized', async () => {
    const { bad } = await readAll(`{${huge.slice(1)}\n{${huge}\n`);
    expect(bad.map((row) => row.text.length)).toEqual([MAX_EVENT_BYTES, 1024]);
  });

  it('is skipped without being held, however long', async () => {
    const megabyte = Buffer.alloc(2 ** 20, 'x');
    async function* input() {
      yield Buffer.from(`${a}\n`);
      // Longer than any string can be.
      for (let count = 0; count < 600; count++) yield megabyte;
      yield Buffer.from(`\n${b}`);
    }
    expect(await readAll(input())).toMatchObject({ values: [A, B], bad: [{ line: 2 }] });
  });
});

describe('a file that cannot be read', () => {
  it.each([
    ['no header', 'blog,Hello\n', [], /^in .*no header row.*source, url/],
    ['a column given twice', 'source,Title,title\na,b,c', [], /two columns for title/],
    ['UTF-16', Buffer.from(`\uFEFF${table()}`, 'utf16le'), [], /not UTF-8/],
    ['a workbook', Buffer.from('PK\x03\x04\x14\0\x06\0'), [], /not UTF-8/],
    ['a cut-off array', `[${a},${b}`, [A, B], /closing \] is missing/],
    ['a cut-off gzip', gzipSync(`${JSONL}{"sou`).subarray(0, -8), [A, B], /cut-off or damaged gzip/],
    ['a damaged gzip', Buffer.from('\x1f\x8bnot gzip at all', 'latin1'), [], /damaged gzip/],
    ['a gzip bomb', gzipSync(JSONL + '\n'.repeat(20_000_000)), [A, B], /gzip bomb/],
    ['an endless quote', `${table()}x,"${`${'y'.repeat(999)}\n`.repeat(9000)}`, [A, B], /from line 4 on/],
  ])('refuses %s, after the good rows', async (_, content, values, refusal) => {
    expect(await readAll(content)).toMatchObject({ values, bad: [], refusal: expect.stringMatching(refusal) });
  });
});

describe('streaming', () => {
  it('reads joined gzip files, and ignores padding after them', async () => {
    const content = Buffer.concat([gzipSync(`${a}\n`), gzipSync(b), Buffer.alloc(40_000)]);
    expect(await readAll(content)).toMatchObject({ values: [A, B], refusal: null });
  });

  it('hands on a line of JSON as it arrives, and closes the input when the reader stops', async () => {
    const steps: string[] = [];
    async function* input() {
      try {
        yield Buffer.from(`${a}\n`);
        steps.push('asked for more');
      } finally {
        steps.push('closed');
      }
    }
    for await (const _ of readRows(input(), { name: 'in', columns: [] })) {
      steps.push('row');
      break;
    }
    expect(steps).toEqual(['row', 'closed']);
  });

  it.each([JSONL, table(), gzipSync(JSONL), 'sour'])('passes on a failure of the input', async (content) => {
    async function* input() {
      yield Buffer.from(content);
      throw new Error('connection reset');
    }
    await expect(readAll(input())).rejects.toThrow('connection reset');
  });
});
