import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { csvLine } from '../../src/files/csv-out.js';

it('writes each kind of cell, and ends the line', () => {
  expect(csvLine(['a "b", c', -1.5, true, false, null, 'x\ny'])).toBe('"a ""b"", c",-1.5,true,false,,"x\ny"\n');
});

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r=1', '\n=1', '  =1', '＝1'])('defuses the formula %j', (text) => {
  expect(parse(csvLine([text]))).toEqual([[`'${text}`]]);
});

it('quotes text that another separator would split into a formula', () => {
  expect(csvLine(['a;=1', 'b\t=1', 'c\r=1'])).toBe('"a;=1","b\t=1","c\r=1"\n');
});
