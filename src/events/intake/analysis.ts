import { isObject } from '../../files/json-value.js';
import { DECISIONS } from '../decision.js';
import { Analysis } from '../signal.js';
import { type Fields, fieldSorter, setOnce } from './fields.js';
import { readNumber, readScore } from './numbers.js';
import { refusal } from './refusal.js';
import { isAbsent, parsedJson, readTags, readText } from './values.js';

const FIELDS = Object.keys(Analysis.shape);
export const ANALYSIS_COLUMNS = [...FIELDS, ...FIELDS.map((field) => `analysis.${field}`)];
const IS_COLUMN = new Set(['analysis', ...ANALYSIS_COLUMNS]);
const sortFields = fieldSorter(FIELDS);

/** Gathers an analysis from a signal's `analysis` and its columns. What is no part of one is added to `others`. */
export function readAnalysis(row: Fields, others: Fields): Analysis | null {
  if (!Object.keys(row).some((column) => IS_COLUMN.has(column))) return null;
  const given = isAbsent(row.analysis) ? {} : parsedJson(row.analysis);
  if (!isObject(given)) throw refusal('analysis', given, 'is not an object; write it like {"icpScore": 0.8}');
  const { known, others: unknown } = sortFields(given);
  for (const [name, value] of Object.entries(unknown)) setOnce(others, `analysis.${name}`, value);
  const ownsColumns = isAbsent(row.analysis) && hasAnalysisColumns(row);
  for (const field of FIELDS) {
    const dotted = row[`analysis.${field}`];
    if (dotted !== undefined) setOnce(known, field, dotted);
    if (row[field] === undefined) continue;
    setOnce(ownsColumns || (field !== 'action' && field !== 'brief') ? known : others, field, row[field]);
  }
  const analysis: Analysis = {
    icpScore: readScore('analysis.icpScore', known.icpScore),
    revenuePotential: readNumber('analysis.revenuePotential', known.revenuePotential),
    action: readText('analysis.action', known.action)?.toUpperCase() ?? null,
    techStackTags: readTags('analysis.techStackTags', known.techStackTags),
    brief: readText('analysis.brief', known.brief),
  };
  const { icpScore, revenuePotential, action, techStackTags, brief } = analysis;
  return (icpScore ?? revenuePotential ?? action ?? brief ?? techStackTags[0]) === undefined ? null : analysis;
}

/** `action` and `brief` are everyday names. A webhook's `action: opened` must not pass for an analysis and skip the LLM. */
function hasAnalysisColumns({ icpScore, revenuePotential, techStackTags, action }: Fields): boolean {
  if ((icpScore ?? revenuePotential ?? techStackTags) !== undefined) return true;
  return typeof action === 'string' && (DECISIONS as readonly string[]).includes(action.trim().toUpperCase());
}
