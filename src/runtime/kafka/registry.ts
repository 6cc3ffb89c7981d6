import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../errors.js';
import type { SchemaRegistry } from '../log.js';
import type { Logger } from '../logger.js';
import { SECOND_MS } from '../time.js';

const REQUEST_TIMEOUT_MS = 5 * SECOND_MS;
const LONGEST_PAUSE_MS = 2 * SECOND_MS;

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

  return {
    async register(topic, schema) {
      const subject = `${prefix}${topic}-value`;
      try {
        const response = await api.Subject.register({ subject, body: { schema: JSON.stringify(schema) }, timeout });
        const { id } = response.data();
        if (!Number.isInteger(id)) throw new Error('this is not a schema registry');
        return id;
      } catch (error) {
        throw new UsageError(`cannot register ${subject} at ${host}: ${causeOf(error)}`);
      }
    },

    async lookUp(id, stop) {
      for (let pauseMs = 100; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
        stop.throwIfAborted();
        try {
          return await lookUpOnce(id);
        } catch (error) {
          logger.warn({ registry: host, id, cause: causeOf(error) }, 'waiting for the schema registry');
        }
        await sleep(pauseMs, undefined, { signal: stop });
      }
    },
  };
}

/** The client reports a refused connection as status 400, and may quote a whole error page. */
function causeOf(error: unknown): string {
  return messageOf(error)
    .replace(/^Confluent_Schema_Registry - (Error, status 400: )?/, '')
    .slice(0, 300);
}
