import { stringify } from 'csv-stringify/sync';

/** What a spreadsheet may run, also after leading spaces and in full-width forms. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** One CSV row, with its line ending. Text that a spreadsheet would run gets a leading apostrophe; numbers stay numbers. */
export function csvLine(cells: readonly (string | number | boolean | null)[]): string {
  return stringify([cells], {
    cast: { boolean: String, string: (text) => (FORMULA.test(text) ? `'${text}` : text) },
    // Some spreadsheets split on these too, which would start a new cell in the middle of the text.
    quoted_match: /[;\t\r]/,
  });
}
