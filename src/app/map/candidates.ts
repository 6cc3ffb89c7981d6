import type { RepoFacts } from '../../events/candidate.js';
import { type Row, readRows } from '../../files/rows.js';
import { BadEvent, UsageError } from '../../runtime/errors.js';
import type { DeadLetter } from '../../runtime/system-topics.js';
import { distinctRepos, MOST_CANDIDATES } from '../../source-map/facts.js';
import { CANDIDATE_COLUMNS, readCandidate } from '../../source-map/read-candidate.js';
import { type EventFile, openFiles } from '../publish.js';
import type { Session } from '../session.js';

/** The candidates that a user gave, each once, and the rows that are none. */
export async function readCandidates(session: Session, listed?: Record<string, unknown>[], file?: EventFile) {
  const found: RepoFacts[] = [];
  const rejections: DeadLetter[] = [];

  function take(rows: Row[], file: string | null): void {
    for (const row of rows) {
      try {
        if ('error' in row) throw new BadEvent(row.error);
        const facts = readCandidate(row.value);
        if (facts) found.push(facts);
      } catch (error) {
        if (!(error instanceof BadEvent)) throw error;
        const text = 'error' in row ? row.text : JSON.stringify(row.value);
        rejections.push({
          org: session.org,
          at: session.now(),
          cause: error.message,
          stage: null,
          position: null,
          file,
          line: row.line,
          text,
        });
      }
    }
    if (found.length + rejections.length > MOST_CANDIDATES)
      throw new UsageError(`a build takes at most ${MOST_CANDIDATES} candidates`);
  }

  take(listed?.map((value, index) => ({ line: index + 1, value })) ?? [], null);
  for (const { name, read } of await openFiles(session, file === undefined ? [] : [file]))
    for await (const rows of readRows(read(), { name, columns: CANDIDATE_COLUMNS })) take(rows, name);
  if (found.length === 0 && (file !== undefined || listed?.length)) {
    const [first] = rejections;
    throw new UsageError(
      first ? `no row is a candidate; line ${first.line}: ${first.cause}` : 'the file lists no candidates',
    );
  }
  return { given: distinctRepos(found), rejections };
}
