import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { stageNamed } from '../../topology/stages.js';
import type { Environment } from '../runtime/environment.js';
import type { Logger } from '../runtime/logger.js';
import { runStage } from '../runtime/run-stage.js';
import { Supervisor } from '../runtime/supervisor.js';
import { connect } from './connect.js';
import type { FromThread, ToThread } from './thread.js';

const port = parentPort as MessagePort;
const post = (message: FromThread) => port.postMessage(message);
const logger: Logger = {
  info: (fields, message) => post({ type: 'log', level: 'info', fields, message }),
  warn: (fields, message) => post({ type: 'log', level: 'warn', fields, message }),
};
const environment: Environment = {
  ...(await connect(workerData, logger)),
  // Stages that make calls wait more than they work, and stay on the main thread.
  performers: {},
  now: Date.now,
  logger,
  observe: (observation) => post({ type: 'observation', observation }),
};
const supervisor = new Supervisor(environment.log, (stage, options) => runStage(stage, environment, options));

await new Promise((resolve) => {
  supervisor.failed.addEventListener('abort', resolve);
  port.on('message', (message: ToThread) => {
    if (message.type === 'start') supervisor.start(stageNamed(message.stage), message.isStandby);
    else resolve(null);
  });
});
await supervisor.stop();
await environment.log.close();
supervisor.failed.throwIfAborted();
port.close();
