import { createRequire } from 'node:module';
import { messageOf, UsageError } from '../errors.js';
import type { SchemaRegistry } from '../log.js';
import type { Logger } from '../logger.js';
import { SECOND_MS } from '../time.js';
import { backoffMs, pause } from '../waiting.js';

const REQUEST_TIMEOUT_MS = 5 * SECOND_MS;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2 * SECOND_MS;
/** A wrong login, or a schema that the subject's rules forbid. Waiting cures neither. */
const REFUSALS = [401, 403, 409, 422];

type Call<Fields, Data> = (fields: Fields & { timeout: number }) => Promise<{ data(): Data }>;
type StoredSchema = { schema: string; schemaType?: string };

interface Api {
  Schema: { find: Call<{ id: number }, StoredSchema> };
  Subject: { all: Call<object, string[]>; register: Call<{ subject: string; body: StoredSchema }, { id: number }> };
}

// The client's HTTP layer. The methods above it do not serve: `register` fails on a subject whose owner chose another
// compatibility level, and `getSchema` gives a compiled type, which has lost its defaults and logical types.
const createApi: (options: object) => Api = createRequire(import.meta.url)(
  '@kafkajs/confluent-schema-registry/dist/api/index.js',
).default;

/** A user and password in the URL are sent as basic authentication, and never shown. */
export function openRegistry(url: string, prefix: string, logger: Logger): SchemaRegistry {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol !== 'http:' && parsed?.protocol !== 'https:') {
    throw new UsageError('--registry takes an http or https URL, such as http://localhost:8081');
  }
  const host = parsed.origin + parsed.pathname.replace(/\/+$/, '');
  const [username, password] = [parsed.username, parsed.password].map(decodeURIComponent);
  const api = createApi({ host, auth: username ? { username, password } : undefined, retry: { retries: 0 } });
  const timeout = REQUEST_TIMEOUT_MS;

  const find = (id: number) =>
    api.Schema.find({ id, timeout }).then(
      (response) => response.data(),
      (error) => (error.status === 404 ? null : Promise.reject(error)),
    );

  async function lookUpOnce(id: number): Promise<object | null> {
    let found = await find(id);
    if (!found) {
      // A wrong path, or a proxy with nothing behind it, also says 404. Only a working registry is believed.
      if (!Array.isArray((await api.Subject.all({ timeout })).data())) throw new Error('this is not a schema registry');
      found = await find(id);
    }
    return found && (found.schemaType ?? 'AVRO') === 'AVRO' ? JSON.parse(found.schema) : null;
  }

  async function registerOnce(subject: string, schema: object, isPatient: boolean): Promise<number> {
    try {
      const response = await api.Subject.register({ subject, body: { schema: JSON.stringify(schema) }, timeout });
      const { id } = response.data();
      if (!Number.isInteger(id)) throw new Error('this is not a schema registry');
      return id;
    } catch (error) {
      if (isPatient && !REFUSALS.includes((error as { status: number }).status)) throw error;
      throw new UsageError(`cannot register ${subject} at ${host}: ${causeOf(error)}`);
    }
  }

  async function persist<Value>(attempt: () => Promise<Value>, stop?: AbortSignal): Promise<Value> {
    for (let failures = 0; ; failures++) {
      stop?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof UsageError) throw error;
        logger.warn({ registry: host, cause: causeOf(error) }, 'waiting for the schema registry');
      }
      await pause(backoffMs(failures, FIRST_PAUSE_MS, LONGEST_PAUSE_MS), stop);
    }
  }

  return {
    register: (topic, schema, stop) =>
      persist(() => registerOnce(`${prefix}${topic}-value`, schema, stop !== undefined), stop),
    lookUp: (id, stop) => persist(() => lookUpOnce(id), stop),
  };
}

/** The client reports a refused connection as status 400, and may quote a whole error page. */
function causeOf(error: unknown): string {
  return messageOf(error)
    .replace(/^Confluent_Schema_Registry - (Error, status 400: )?/, '')
    .slice(0, 300);
}
