import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { UsageError } from '../../runtime/errors.js';
import { DAY_MS, SECOND_MS } from '../../runtime/time.js';
import type { Scanned } from '../../source-map/calls.js';
import { keysOf, readScan, type ScanRequest, type ScanRow, scanSql } from '../../source-map/probe/scan.js';
import { archiveFiles } from './files.js';
import { mend } from './mend.js';

/*
 * The few columns that count are copied, file by file, to Parquet files, and the scan streams over those. So memory
 * follows the candidates' events, and not the number of files.
 */

const THREADS = Math.min(4, availableParallelism());

const COLUMNS = `{id: 'VARCHAR', type: 'VARCHAR', created_at: 'TIMESTAMP',
  repo: 'STRUCT(id BIGINT, name VARCHAR)', actor: 'STRUCT(id BIGINT, login VARCHAR)'}`;
/** An event or a repo with no id gets one from what it does have. */
const SLIM = `COPY (
SELECT coalesce(try_cast(id AS UBIGINT), hash(coalesce(id, concat(type, repo, actor, created_at)))) AS id, type,
  coalesce(repo.id, -(hash(lower(repo.name)) >> 12)::BIGINT) AS repo_id, lower(repo.name) AS repo_name,
  actor.id AS actor_id, nullif(actor.login, '') AS login, floor(epoch(created_at))::BIGINT AS at_seconds
FROM read_json($path, format = 'newline_delimited', columns = ${COLUMNS}, hive_partitioning = false)
WHERE type IS NOT NULL AND repo.name IS NOT NULL AND epoch(created_at) < $latest
) TO $slim (FORMAT parquet)`;

export async function scanArchive(folder: string, request: ScanRequest, stop: AbortSignal): Promise<Scanned> {
  const files = await archiveFiles(folder);
  return withDatabase(stop, async (connections, scratch) => {
    const queue = files.entries();
    const mended: string[] = [];
    const copies = connections.map(async (connection) => {
      for (const [index, file] of queue)
        if (!(await slim(connection, join(folder, file), join(scratch, `${index}.parquet`), stop))) mended.push(file);
    });
    for (const copy of await Promise.allSettled(copies)) if (copy.status === 'rejected') throw copy.reason;
    const found = await readScan(pagesOf(connections[0] as DuckDBConnection, scratch, request), request, 'archive');
    if (!found) throw new UsageError(`the files in ${folder} hold no GH Archive events`);
    const note = `damage in ${mended.length} of ${files.length} files, such as ${mended.sort()[0]}; every whole event was counted`;
    return { found, bytes: 0, note: mended.length > 0 ? note : null };
  });
}

async function withDatabase<Result>(
  stop: AbortSignal,
  work: (connections: DuckDBConnection[], scratch: string) => Promise<Result>,
): Promise<Result> {
  const scratch = await mkdtemp(join(tmpdir(), 'sluice-archive-'));
  const database = await DuckDBInstance.create(':memory:', {
    threads: String(THREADS),
    memory_limit: '1GB',
    temp_directory: join(scratch, 'spill'),
    enable_external_file_cache: 'false',
    allocator_flush_threshold: '8MB',
    allocator_bulk_deallocation_flush_threshold: '8MB',
    preserve_insertion_order: 'false',
    autoinstall_known_extensions: 'false',
  });
  const connections = await Promise.all(Array.from({ length: THREADS }, () => database.connect()));
  const interrupt = () => connections.forEach((connection) => void connection.interrupt());
  stop.addEventListener('abort', interrupt);
  try {
    return await work(connections, scratch);
  } finally {
    stop.removeEventListener('abort', interrupt);
    for (const connection of connections) connection.closeSync();
    database.closeSync();
    await rm(scratch, { recursive: true, force: true });
  }
}

const withoutWildcards = (path: string) => path.replace(/[*?[]/g, '[$&]');

/** DuckDB takes a file whole or not at all. Gives false if it had to be mended first. */
async function slim(connection: DuckDBConnection, path: string, to: string, stop: AbortSignal): Promise<boolean> {
  // A damaged time in the future must not drag the window with it.
  const latest = (Date.now() + DAY_MS) / SECOND_MS;
  const copy = (from: string) => connection.run(SLIM, { path: withoutWildcards(from), latest, slim: to });
  try {
    stop.throwIfAborted();
    await copy(path);
    return true;
  } catch {
    stop.throwIfAborted();
    const mended = `${to}.json`;
    await mend(path, mended);
    await copy(mended);
    await rm(mended);
    return false;
  }
}

async function* pagesOf(
  connection: DuckDBConnection,
  scratch: string,
  { targets, windowDays }: ScanRequest,
): AsyncGenerator<ScanRow[]> {
  const { ids, names } = keysOf(targets);
  const events = `SELECT * FROM read_parquet($files)
WHERE at_seconds > (SELECT max(at_seconds) FROM read_parquet($files)) - ${(windowDays * DAY_MS) / SECOND_MS}`;
  const list = (name: string, type: string) => `(SELECT unnest($${name}::JSON::${type}[]))`;
  // Left to itself, DuckDB would hold a copy of a table expression that is read more than once.
  const sql = scanSql(events, list('ids', 'BIGINT'), list('names', 'VARCHAR')).replace(
    ' AS (',
    ' AS NOT MATERIALIZED (',
  );
  const files = join(withoutWildcards(scratch), '*.parquet');
  const result = await connection.stream(sql, { files, ids: JSON.stringify(ids), names: JSON.stringify(names) });
  for await (const rows of result.yieldRowObjects()) {
    for (const row of rows)
      for (const [column, value] of Object.entries(row)) if (typeof value === 'bigint') row[column] = Number(value);
    yield rows as unknown as ScanRow[];
  }
}
