import { expect, test } from 'vitest';
import { silentLogger } from '../../src/runtime/logger.js';
import { checkAddress } from '../../src/server/access.js';
import { Monitor, patiently } from '../../src/server/monitor.js';
import { commandLine } from '../support/cli.js';
import { send, startService, until } from '../support/service.js';

const TOKEN = 'made-up-token-0123456789';
const signal = { source: 'blog', url: 'https://blog.example/a', title: 'A made-up post' };

test('followers share a machine, report their work and lag, log JSON, and stop cleanly', async () => {
  const cli = commandLine();
  const first = await startService(cli, 'run', '--follow', '--stage', 'ingest');
  const spare = await startService(cli, 'run', '--follow', '--stage', 'ingest');
  expect(spare.url).not.toBe(first.url);
  expect(await send(`${spare.url}/healthz`)).toEqual({ status: 200, text: '{"status":"ok"}' });

  const [clash] = await Promise.all([
    cli.run('run', '--follow', '--port', new URL(first.url).port),
    cli.run('publish', cli.file('signals.jsonl', [signal, signal])),
  ]);
  expect(clash).toMatchObject({ status: 2, stderr: expect.stringContaining('the port is in use') });
  await until(async () => {
    const { text } = await send(`${first.url}/metrics`);
    expect(text).toContain(
      'sluice_verdicts_total{org="default",kind="signal",outcome="dropped",gate="ingest-dedup"} 1',
    );
    expect(text).toContain('sluice_signals_total{org="default"} 2');
    expect(text).toContain('sluice_lag_offsets{stage="ingest",topic="signals"} 0');
    expect(text).toMatch(/^sluice_commit_seconds_count\{stage="ingest"\} [1-9]/m);
    expect(text).toMatch(/^sluice_restore_seconds\{stage="ingest",partition="0"\} \d/m);
  });

  first.child.kill('SIGTERM');
  const { status, stderr } = await first.ended;
  expect(status).toBe(0);
  const lines = stderr.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(['following', 'task running', 'task stopped', 'stopped']);
});

test('with a token, probes stay open and metrics need it', async () => {
  const cli = commandLine({ SLUICE_TOKEN: TOKEN, SLUICE_PORT: 'tcp://sluice.example:8080' });
  const { url, output } = await startService(cli, 'run', '--follow', '--stage', 'ingest');
  expect((await send(`${url}/healthz`, { host: 'ingest:9000' })).status).toBe(200);
  expect((await send(`${url}/metrics?token=${TOKEN}`)).status).toBe(401);
  expect((await send(`${url}/metrics`, { authorization: `Bearer ${TOKEN}x` })).status).toBe(401);
  expect((await send(`${url}/metrics`, { authorization: `Bearer ${TOKEN}`, host: 'ingest:9000' })).status).toBe(200);
  await until(() => expect(output.stderr).toContain('"route":"/metrics","status":401'));
  expect(output.stderr).not.toContain(TOKEN);
});

test('only loopback is served without a token, and a weak token is refused', () => {
  for (const host of ['127.0.0.1', '127.8.9.1', '::1', 'localhost'])
    expect(() => checkAddress(host, null)).not.toThrow();
  for (const host of ['0.0.0.0', '::', '', '0', '192.0.2.7', '127.0.0.1.example', 'localhost.example'])
    expect(() => checkAddress(host, null)).toThrow('needs a token');
  expect(() => checkAddress('0.0.0.0', TOKEN)).not.toThrow();
  expect(() => checkAddress('127.0.0.1', 'short')).toThrow('16 or more');
});

test('is not ready while a stage restores or has no owner, or the log is away', async () => {
  const monitor = new Monitor(silentLogger);
  const task = { stage: 'triage', partition: 1 };
  const owned = [{ stage: 'triage', isOwned: true, lag: { fresh: 7 } }];
  expect(monitor.obstacles([{ ...owned[0], isOwned: false }])).toEqual(['triage has not started']);
  monitor.observe({ ...task, type: 'restoring', done: 10, total: 50 });
  expect(monitor.obstacles(owned)).toEqual(['triage is restoring']);
  expect(await monitor.metrics.render(owned)).toContain('remaining_offsets{stage="triage",partition="1"} 40');
  monitor.observe({ ...task, type: 'running', restoreMs: 5 });
  expect(monitor.obstacles(owned)).toEqual([]);

  const away = await patiently(() => Promise.reject(new Error('no broker')))();
  expect(monitor.obstacles(away)).toEqual(['the log does not answer']);
  const text = await monitor.metrics.render(away);
  expect(text).toContain('sluice_log_up 0');
  expect(text).not.toContain('sluice_lag_offsets{');
});

test('adds up LLM spend by org', async () => {
  const { metrics } = new Monitor(silentLogger);
  const counts = [1, 2].map((hour) => ({ org: 'acme', name: 'llm.usd', hour, amount: 0.25 }));
  metrics.observe({ type: 'committed', stage: 'analyze', partition: 0, commitMs: 3, records: 2, lag: 0, counts });
  expect(await metrics.render([])).toContain('sluice_llm_spend_usd_total{org="acme"} 0.5');
});
