import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { type ArchiveEvent, linesOf } from './archive.js';
import { type Served, serveOnLoopback } from './loopback.js';
import { scratch } from './sluice.js';

const env = { ...process.env, PYTHONPATH: resolve(import.meta.dirname, '../../node_modules/.sqlglot') };

export const canRunSql = spawnSync('python3', ['-c', 'import sqlglot'], { env }).status === 0;
if (!canRunSql) {
  const message = 'Python and sqlglot (npm run test:setup) are needed for the tests that execute the BigQuery SQL';
  if (process.env.CI) throw new Error(message);
  console.warn(`\n${message}, which are SKIPPED.\n`);
}

const TRANSPILE =
  "import sys, sqlglot; print(sqlglot.transpile(sys.stdin.read(), read='bigquery', write='duckdb', unsupported_level=sqlglot.ErrorLevel.RAISE)[0])";

/** Reads the query as BigQuery's dialect, and runs it on a table of the archive's shape. */
async function execute(file: string, { query, queryParameters }) {
  let sql = execFileSync('python3', ['-c', TRANSPILE], { env, input: query }).toString();
  for (const { name, parameterType, parameterValue } of queryParameters) {
    const values = (parameterValue.arrayValues ?? []).map(({ value }) => `'${value}'`);
    sql = sql.replaceAll(`$${name}`, `[${values}]::${parameterType.arrayType.type}[]`);
  }
  const database = await DuckDBInstance.create();
  const connection = await database.connect();
  await connection.run(`ATTACH ':memory:' AS githubarchive; CREATE SCHEMA githubarchive.day;
    CREATE TABLE githubarchive.day."20*" AS SELECT *, strftime(created_at, '%y%m%d') AS _TABLE_SUFFIX
    FROM read_json('${file}', columns = {id: 'VARCHAR', type: 'VARCHAR', created_at: 'TIMESTAMP',
      repo: 'STRUCT(id BIGINT, name VARCHAR)', actor: 'STRUCT(id BIGINT, login VARCHAR)'})`);
  const result = await connection.runAndReadAll(sql);
  const fields = result
    .columnNames()
    .map((name, index) => ({ name, type: String(result.columnType(index)) === 'VARCHAR' ? 'STRING' : 'INTEGER' }));
  const rows = result
    .getRows()
    .map((row) => ({ f: row.map((value) => ({ v: value === null ? null : String(value) })) }));
  database.closeSync();
  return { fields, rows };
}

export function bigQueryError(code: number, reason: string): Served {
  return { status: code, body: { error: { code, message: reason, errors: [{ reason, message: reason }] } } };
}

/** BigQuery's jobs API on loopback. `jobs` are the queries that would have been paid for. */
export async function fakeBigQuery(events: ArchiveEvent[], bytes = 40e9) {
  const file = join(scratch(), 'events.json');
  writeFileSync(file, linesOf(events));
  const jobs = new Map();
  const fake = { jobs, dryRuns: 0, beforeResults: (_jobId: string): Served | undefined | Promise<Served> => undefined };

  const server = await serveOnLoopback(async ({ method, path, text }) => {
    const url = new URL(path, 'http://localhost');
    if (method === 'POST') {
      const { configuration, jobReference } = JSON.parse(text);
      const statistics = { totalBytesProcessed: String(bytes), query: { totalBytesBilled: String(bytes) } };
      const body = { jobReference, status: { state: 'DONE' }, statistics };
      if (configuration.dryRun) fake.dryRuns++;
      else if (jobs.has(jobReference.jobId)) return bigQueryError(409, 'duplicate');
      else if (Number(configuration.query.maximumBytesBilled) < bytes)
        return bigQueryError(400, 'bytesBilledLimitExceeded');
      else
        jobs.set(jobReference.jobId, { body, query: configuration.query, result: execute(file, configuration.query) });
      return { body };
    }
    const [kind, jobId = ''] = url.pathname.split('/').slice(-2);
    if (kind === 'jobs') return { body: jobs.get(jobId).body };
    const { fields, rows } = await jobs.get(jobId).result;
    const from = Number(url.searchParams.get('pageToken') ?? 0);
    const pageToken = from + 2000 < rows.length ? String(from + 2000) : undefined;
    return (
      (await fake.beforeResults(jobId)) ?? {
        body: { jobComplete: true, schema: { fields }, rows: rows.slice(from, from + 2000), pageToken },
      }
    );
  });
  return Object.assign(fake, { config: { project: 'made-up', baseUrl: server.url } });
}
