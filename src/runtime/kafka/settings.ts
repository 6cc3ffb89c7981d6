import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { messageOf, UsageError } from '../errors.js';
import { type KafkaOptions, SASL_MECHANISMS } from './options.js';

type Variables = Record<string, string | undefined>;
type Settings = Pick<KafkaOptions, 'tls' | 'sasl' | 'sessionTimeoutMs'>;

/** What the `SLUICE_KAFKA_…` variables say. These have no flags: a command line is visible to every local user. */
export function kafkaSettings(variables: Variables): Settings {
  const read = (name: string) => variables[`SLUICE_KAFKA_${name}`] || undefined;
  const sasl = saslOf(read);
  const tls = tlsOf(read, sasl !== undefined);
  const timeout = read('SESSION_TIMEOUT_MS');
  if (timeout !== undefined && !/^[1-9]\d{3,6}$/.test(timeout)) {
    throw new UsageError('SLUICE_KAFKA_SESSION_TIMEOUT_MS takes a whole number of milliseconds, from 1000 up');
  }
  return { tls, sasl, sessionTimeoutMs: timeout === undefined ? undefined : Number(timeout) };
}

type Read = (name: string) => string | undefined;

function saslOf(read: Read): Settings['sasl'] {
  const [name, username, password] = [read('SASL'), read('USERNAME'), read('PASSWORD')];
  if (!name && !username && !password) return undefined;
  const mechanism = SASL_MECHANISMS.find((known) => known === name?.toLowerCase());
  if (!mechanism) throw new UsageError(`SLUICE_KAFKA_SASL must be one of ${SASL_MECHANISMS.join(', ')}`);
  if (!username || !password) throw new UsageError('SASL needs SLUICE_KAFKA_USERNAME and SLUICE_KAFKA_PASSWORD');
  return { mechanism, username, password };
}

/** A login or a certificate turns TLS on, so that a password never travels in the clear unless that was asked for. */
function tlsOf(read: Read, hasLogin: boolean): Settings['tls'] {
  const wish = read('TLS')?.toLowerCase();
  if (wish !== undefined && wish !== 'true' && wish !== 'false') {
    throw new UsageError('SLUICE_KAFKA_TLS must be true or false');
  }
  const [ca, cert, key] = ['CA_FILE', 'CERT_FILE', 'KEY_FILE'].map((name) => readPem(name, read(name)));
  if (!cert !== !key) throw new UsageError('SLUICE_KAFKA_CERT_FILE and SLUICE_KAFKA_KEY_FILE go together');
  if (wish === 'false' || !(wish || hasLogin || ca || cert)) return undefined;
  const tls = { ca, cert, key, passphrase: read('KEY_PASSWORD') };
  try {
    createSecureContext(tls);
  } catch (error) {
    throw new UsageError(`cannot use SLUICE_KAFKA_CERT_FILE and SLUICE_KAFKA_KEY_FILE: ${messageOf(error)}`);
  }
  return tls;
}

function readPem(name: string, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    // The path is not repeated: it may be the key itself, pasted into the wrong variable.
    throw new UsageError(`cannot read the file in SLUICE_KAFKA_${name}: ${(error as NodeJS.ErrnoException).code}`);
  }
  if (!text.includes('-----BEGIN ')) throw new UsageError(`the file in SLUICE_KAFKA_${name} is not PEM`);
  return text;
}
