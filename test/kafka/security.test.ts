import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { UsageError } from '../../src/runtime/errors.js';
import { kafkaSettings } from '../../src/runtime/kafka/settings.js';
import { startCluster } from '../support/kafka/cluster.js';
import { freePorts, run } from '../support/kafka/java.js';
import { canStartKafka } from '../support/kafka.js';
import { openLog } from '../support/kafka-log.js';
import { hold, readTexts, write } from '../support/log.js';

const PASSWORD = 'made-up-s3cret';
const settings = (variables) =>
  kafkaSettings(Object.fromEntries(Object.entries(variables).map(([name, value]) => [`SLUICE_KAFKA_${name}`, value])));
const login = (SASL, PASSWORD_GIVEN = PASSWORD) => ({ SASL, USERNAME: 'sluice', PASSWORD: PASSWORD_GIVEN });

it('turns TLS on with a login, unless told not to', () => {
  expect(settings({}).tls).toBeUndefined();
  expect(settings(login('PLAIN')).tls).toBeDefined();
  expect(settings({ ...login('plain'), TLS: 'false' }).tls).toBeUndefined();
});

it.each([
  [{ USERNAME: 'sluice', PASSWORD }, 'SLUICE_KAFKA_SASL must be one of'],
  [{ SASL: 'plain', USERNAME: 'sluice' }, 'SLUICE_KAFKA_PASSWORD'],
  [{ TLS: 'maybe' }, 'true or false'],
  [{ CA_FILE: join(import.meta.dirname, 'absent.pem') }, 'SLUICE_KAFKA_CA_FILE: ENOENT'],
  [{ CA_FILE: 'LICENSE' }, 'is not PEM'],
  [{ SESSION_TIMEOUT_MS: '10s' }, 'whole number'],
])('refuses the settings %j', (variables, message) => {
  expect(() => settings(variables)).toThrow(message);
});

describe.skipIf(!canStartKafka)('a secured broker', () => {
  const home = mkdtempSync(join(tmpdir(), 'sluice-tls-'));
  const [CERT_FILE, KEY_FILE, both] = ['cert', 'key', 'both'].map((name) => join(home, `${name}.pem`));
  const trust = { CA_FILE: CERT_FILE };
  const ports = {};
  let cluster;
  let count = 0;
  const open = (listener, variables) =>
    openLog({
      brokers: [`127.0.0.1:${ports[listener]}`],
      prefix: `${count++}.`,
      partitions: 1,
      ...settings(variables),
    });

  beforeAll(async () => {
    const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
    await run('openssl', [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-keyout',
      KEY_FILE,
      '-out',
      CERT_FILE,
      ...subject,
    ]);
    writeFileSync(both, readFileSync(KEY_FILE, 'utf8') + readFileSync(CERT_FILE, 'utf8'));
    [ports.SSL, ports.SASL_SSL, ports.SASL_PLAINTEXT] = await freePorts(3);
    const modules = 'org.apache.kafka.common.security';
    const logins = ['sasl_ssl', 'sasl_plaintext'].flatMap((listener) =>
      Object.entries({
        plain: `plain.PlainLoginModule required user_sluice="${PASSWORD}";`,
        'scram-sha-256': 'scram.ScramLoginModule required;',
        'scram-sha-512': 'scram.ScramLoginModule required;',
      }).map(([mechanism, line]) => [`listener.name.${listener}.${mechanism}.sasl.jaas.config`, `${modules}.${line}`]),
    );
    cluster = await startCluster({
      format: [256, 512].flatMap((bits) => ['--add-scram', `SCRAM-SHA-${bits}=[name=sluice,password=${PASSWORD}]`]),
      settings: ({ port, controllerPort }) => ({
        listeners: Object.entries({ PLAINTEXT: port, CONTROLLER: controllerPort, ...ports })
          .map(([name, number]) => `${name}://127.0.0.1:${number}`)
          .join(),
        'listener.security.protocol.map': `CONTROLLER:PLAINTEXT,${['PLAINTEXT', ...Object.keys(ports)].map((name) => `${name}:${name}`)}`,
        'ssl.keystore.type': 'PEM',
        'ssl.keystore.location': both,
        'ssl.truststore.type': 'PEM',
        'ssl.truststore.location': CERT_FILE,
        'listener.name.ssl.ssl.client.auth': 'required',
        'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
        'listener.name.sasl_ssl.scram-sha-256.connections.max.reauth.ms': 3000,
        ...Object.fromEntries(logins),
      }),
    });
  });
  afterAll(async () => {
    await cluster.stop();
    rmSync(home, { recursive: true });
  });

  it.each([
    ['a client certificate', 'SSL', { ...trust, CERT_FILE, KEY_FILE }],
    ['PLAIN over TLS', 'SASL_SSL', { ...trust, ...login('plain') }],
    ['SCRAM-SHA-512 over TLS', 'SASL_SSL', { ...trust, ...login('scram-sha-512') }],
    ['SCRAM-SHA-256 without TLS', 'SASL_PLAINTEXT', { ...login('scram-sha-256'), TLS: 'false' }],
  ])('commits and reads with %s', async (_, listener, variables) => {
    const log = await open(listener, variables);
    await (await hold(log, 'stage').lease()).commit([write('out', ['a'])], { in: 1 });
    expect(await readTexts(log, 'out')).toEqual(['a']);
  });

  it('logs in again when the broker ends its sessions early', async () => {
    const log = await open('SASL_SSL', { ...trust, ...login('scram-sha-256') });
    const texts = ['a', 'b', 'c', 'd'];
    for (const text of texts) {
      await Promise.all([log.append([write('in', [text])]), log.ends(['in']), log.settled('stage')]);
      await sleep(1200);
    }
    expect(await readTexts(log, 'in')).toEqual(texts);
  });

  it.each([
    ['a wrong password', 'SASL_SSL', { ...trust, ...login('scram-sha-512', `${PASSWORD}!`) }, 'refused the login'],
    ['a wrong plain password', 'SASL_SSL', { ...trust, ...login('plain', `${PASSWORD}!`) }, 'refused the login'],
    ['a broker that it does not trust', 'SASL_SSL', login('plain'), 'self-signed certificate'],
    ['no login', 'SASL_SSL', trust, 'TLS and SASL settings'],
    ['no client certificate', 'SSL', trust, 'TLS and SASL settings'],
    ['no TLS', 'SSL', {}, 'TLS and SASL settings'],
    ['TLS where there is none', 'SASL_PLAINTEXT', login('plain'), 'TLS and SASL settings'],
  ])('explains %s, without the password', async (_, listener, variables, message) => {
    const error = await open(listener, variables).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
    expect(error.stack).not.toContain(PASSWORD);
  });
});
