import { BigQuery, type Job, type Query } from '@google-cloud/bigquery';
import { PassThroughClient } from 'google-auth-library';
import type { BigQueryConfig } from '../../config/source-map.js';
import { messageOf, UsageError } from '../../runtime/errors.js';
import { DAY_MS, utcDate } from '../../runtime/time.js';
import type { BigQueryScan, RequestTo, Scanned } from '../../source-map/calls.js';
import { keysOf, readScan, type ScanRow, scanSql } from '../../source-map/probe/scan.js';

const PAGE_ROWS = 50_000;
const CONFLICT = 409;
/** Asking again would not help. */
const FINAL_REASONS =
  /^(?:bytesBilledLimitExceeded|invalid|invalidQuery|accessDenied|notFound|billingNotEnabled|quotaExceeded)$/;

/** What the scan would read. This is free. */
export async function dryRun(config: BigQueryConfig | undefined, scan: BigQueryScan): Promise<number> {
  const [job] = await clientFor(config)
    .createQueryJob({ ...queryOf(scan), dryRun: true })
    .catch(rethrow);
  const { statistics } = job.metadata;
  const bytes = Number(statistics?.totalBytesProcessed ?? statistics?.query?.totalBytesProcessed);
  if (Number.isNaN(bytes)) throw new UsageError('BigQuery did not say how much the query would read');
  return bytes;
}

/**
 * Runs the scan as the job named after `callId`, or joins that job if it exists, so no retry or restart pays again.
 * Only a job that has itself failed, which is free, is followed by another.
 */
export async function scanBigQuery(
  config: BigQueryConfig | undefined,
  request: RequestTo<'map-bigquery'>,
  callId: string,
  stop: AbortSignal,
): Promise<Scanned> {
  const job = await jobFor(clientFor(config), request, `sluice-${callId}`.replace(/[^\w-]/g, '_')).catch(rethrow);
  const found = await readScan(pagesOf(job, stop), request, 'bigquery').catch(rethrow);
  if (!found) throw new UsageError("GH Archive's tables hold no events for the window");
  const [{ statistics }] = await job.getMetadata();
  return { found, bytes: Number(statistics?.query?.totalBytesBilled ?? request.estimatedBytes), note: null };
}

async function jobFor(client: BigQuery, request: RequestTo<'map-bigquery'>, name: string): Promise<Job> {
  const query = { ...queryOf(request), maximumBytesBilled: String(request.maxBytes) };
  for (let failedJobs = 0; ; failedJobs++) {
    const jobId = `${name}-${failedJobs}`;
    try {
      return (await client.createQueryJob({ ...query, jobId }))[0];
    } catch (error) {
      if ((error as { code?: number }).code !== CONFLICT) throw error;
    }
    const job = client.job(jobId);
    const [{ status }] = await job.getMetadata();
    if (!status?.errorResult) return job;
  }
}

async function* pagesOf(job: Job, stop: AbortSignal): AsyncGenerator<ScanRow[]> {
  let next: object | null | undefined = { maxResults: PAGE_ROWS, autoPaginate: false };
  while (next) {
    stop.throwIfAborted();
    const [rows, after]: [ScanRow[], ...unknown[]] = await job.getQueryResults(next);
    yield rows;
    next = after as object | null | undefined;
  }
}

/** The wildcard must be `20*`, since `*` would match views, and so the suffixes have two-digit years. */
function queryOf({ targets, windowDays, endsAt }: BigQueryScan): Query {
  const suffix = (daysBack: number) => utcDate(endsAt - daysBack * DAY_MS).replace(/^20|-/g, '');
  const events = `SELECT id, type, repo.id AS repo_id, LOWER(repo.name) AS repo_name, actor.id AS actor_id,
  actor.login AS login, UNIX_SECONDS(created_at) AS at_seconds
FROM \`githubarchive.day.20*\`
WHERE _TABLE_SUFFIX BETWEEN '${suffix(windowDays)}' AND '${suffix(1)}'`;
  return {
    query: scanSql(events, 'UNNEST(@ids)', 'UNNEST(@names)'),
    params: keysOf(targets),
    types: { ids: ['INT64'], names: ['STRING'] },
  };
}

function clientFor(config: BigQueryConfig | undefined): BigQuery {
  if (!config) throw new UsageError("this process's config has no map.bigquery");
  const { project: projectId, location, baseUrl: apiEndpoint } = config;
  const isInTheClear = apiEndpoint !== undefined && new URL(apiEndpoint).protocol === 'http:';
  return new BigQuery({
    projectId,
    location,
    apiEndpoint,
    authClient: isInTheClear ? new PassThroughClient() : undefined,
  });
}

function rethrow(error: unknown): never {
  const { errors } = error as { errors?: { reason?: string }[] };
  throw errors?.some(({ reason }) => FINAL_REASONS.test(reason ?? '')) ? new UsageError(messageOf(error)) : error;
}
