import type { Environment } from '../environment.js';
import type { Lease, Reader } from '../log.js';
import { Partitioner } from '../partitioner.js';
import type { Stage } from '../stage.js';
import { State } from '../state/state.js';
import type { StoreHome } from '../state/state-folder.js';
import { StoreFailed } from '../state/stores.js';
import { Committer } from './committer.js';
import { Consumer } from './consumer.js';
import { restore } from './restore.js';
import { TaskLoop } from './task-loop.js';

/** Runs one partition of a stage until its lease is revoked, then commits what it has done. */
export async function runTask(stage: Stage, lease: Lease, environment: Environment): Promise<void> {
  const home = await environment.homes.enter(stage.name, lease.partition);
  const reader = environment.log.reader();
  try {
    await restoreAndRun(stage, lease, environment, home, reader);
  } catch (error) {
    if (error instanceof StoreFailed) home.wipe();
    if (!lease.revoked.aborted) throw error;
  } finally {
    home.leave();
    environment.observe({ type: 'stopped', stage: stage.name, partition: lease.partition });
    await reader.close();
  }
}

async function restoreAndRun(stage: Stage, lease: Lease, environment: Environment, home: StoreHome, reader: Reader) {
  const { partition } = lease;
  const { log, wire } = environment;
  const failure = new AbortController();
  const stop = AbortSignal.any([lease.revoked, failure.signal]);
  const startedMs = performance.now();
  await wire.prepareToWrite(stage.outputs, stop);
  const { store, offsets } = await restore({ stage, partition, home, reader, environment, stop });
  try {
    // Every commit that changes a store also records its offsets.
    const state = await State.open(stage.stores, store, Object.keys(offsets).length === 0);
    const partitioner = new Partitioner(log.partitions);
    const onFailure = (error: unknown) => failure.abort(error);
    const committer = new Committer({ stage, lease, partitioner, state, store, offsets, environment, onFailure });
    const consumer = new Consumer({ stage, partition, partitioner, wire, state, sink: committer });
    const loop = new TaskLoop({ stage, partition, log, reader, wire, consumer, committer, stop });
    environment.observe({ type: 'running', stage: stage.name, partition, restoreMs: performance.now() - startedMs });

    const ended = await loop.run().catch((error: unknown) => error);
    const isGraceful = lease.revoked.aborted && !failure.signal.aborted && !loop.isMidPage;
    if (isGraceful) return await committer.finish();
    await committer.abandon();
    throw failure.signal.aborted ? failure.signal.reason : ended;
  } finally {
    await store.close();
  }
}
