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
 * The few columns that count are copied, file by file, into a database on disk, and the scan runs there. So memory is
 * bounded by DuckDB's limit and the candidates' people, however many files there are.
 */

const THREADS = Math.min(4, availableParallelism());
const MEGABYTES_A_THREAD = 128;

const COLUMNS = `{id: 'VARCHAR', type: 'VARCHAR', created_at: 'TIMESTAMP',
  repo: 'STRUCT(id BIGINT, name VARCHAR)', actor: 'STRUCT(id BIGINT, login VARCHAR)'}`;
const TABLE = `CREATE TABLE events (id UBIGINT, type VARCHAR, repo_id BIGINT, repo_name VARCHAR, actor_id BIGINT,
  login VARCHAR, at_seconds BIGINT)`;
/** An event or a repo with no id gets one from what it does have. */
const LOAD = `INSERT INTO events
SELECT coalesce(try_cast(id AS UBIGINT), hash(coalesce(id, concat(type, repo, actor, created_at)))), type,
  coalesce(repo.id, -(hash(lower(repo.name)) >> 12)::BIGINT), lower(repo.name), actor.id, nullif(actor.login, ''),
  floor(epoch(created_at))
FROM read_json($path, format = 'newline_delimited', columns = ${COLUMNS}, hive_partitioning = false)
WHERE type IS NOT NULL AND repo.name IS NOT NULL AND epoch(created_at) < $latest`;

export async function scanArchive(folder: string, request: ScanRequest, stop: AbortSignal): Promise<Scanned> {
  const files = await archiveFiles(folder);
  return withDatabase(stop, async (connections, scratch) => {
    const [first] = connections as [DuckDBConnection];
    await first.run(TABLE);
    const queue = files.values();
    const mended: string[] = [];
    const loads = connections.map(async (connection, worker) => {
      for (const file of queue)
        if (!(await load(connection, join(folder, file), join(scratch, `${worker}.json`), stop))) mended.push(file);
    });
    for (const load of await Promise.allSettled(loads)) if (load.status === 'rejected') throw load.reason;
    const found = await readScan(pagesOf(first, request), request, 'archive');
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
  const database = await DuckDBInstance.create(join(scratch, 'events.duckdb'), {
    threads: String(THREADS),
    memory_limit: `${THREADS * MEGABYTES_A_THREAD}MB`,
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

/** DuckDB takes a file whole or not at all. Gives false if it had to be mended first. */
async function load(connection: DuckDBConnection, path: string, spare: string, stop: AbortSignal): Promise<boolean> {
  // A damaged time in the future must not drag the window with it.
  const latest = (Date.now() + DAY_MS) / SECOND_MS;
  const insert = (from: string) => connection.run(LOAD, { path: from.replace(/[*?[]/g, '[$&]'), latest });
  try {
    stop.throwIfAborted();
    await insert(path);
    return true;
  } catch {
    stop.throwIfAborted();
    await mend(path, spare);
    await insert(spare);
    return false;
  }
}

async function* pagesOf(connection: DuckDBConnection, { targets, windowDays }: ScanRequest): AsyncGenerator<ScanRow[]> {
  const { ids, names } = keysOf(targets);
  const events = `SELECT * FROM events
WHERE at_seconds > (SELECT max(at_seconds) FROM events) - ${(windowDays * DAY_MS) / SECOND_MS}`;
  const list = (name: string, type: string) => `(SELECT unnest($${name}::JSON::${type}[]))`;
  // Left to itself, DuckDB would hold a copy of a table expression that is read more than once.
  const sql = scanSql(events, list('ids', 'BIGINT'), list('names', 'VARCHAR')).replace(
    ' AS (',
    ' AS NOT MATERIALIZED (',
  );
  const result = await connection.stream(sql, { ids: JSON.stringify(ids), names: JSON.stringify(names) });
  for await (const rows of result.yieldRowObjects()) {
    for (const row of rows)
      for (const [column, value] of Object.entries(row)) if (typeof value === 'bigint') row[column] = Number(value);
    yield rows as unknown as ScanRow[];
  }
}
