import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { built, freePorts, JAVA_FLAGS } from './java.js';

/** A real schema registry, in memory, that refuses a schema which cannot read its predecessor's records. */
export async function startApicurio() {
  const target = await built('apicurio', '2.3.1.Final', ['-s', 'settings.xml', 'package']);
  const [port] = await freePorts(1);
  const command = [...JAVA_FLAGS, `-Dquarkus.http.port=${port}`, '-jar', `${target}/registry-1-runner.jar`];
  const server = spawn('java', command, { stdio: 'ignore' });
  const url = `http://127.0.0.1:${port}/apis/ccompat/v6`;
  const rule = { method: 'PUT', headers: { 'content-type': 'application/json' }, body: '{"compatibility":"BACKWARD"}' };
  while (!(await fetch(`${url}/config`, rule).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error('Apicurio did not start');
    await sleep(200);
  }
  return { url, stop: () => server.kill('SIGKILL') };
}
