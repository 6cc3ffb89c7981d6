import { control } from '../../topology/topics.js';
import { tick } from '../control/orders.js';
import { messageOf, UsageError } from '../runtime/errors.js';
import { eventsOf, readToEnd } from '../runtime/read-topic.js';
import { MINUTE_MS } from '../runtime/time.js';
import { pause } from '../runtime/waiting.js';
import { append } from './append.js';
import { prepareStages, type StartOptions } from './run.js';
import type { Session } from './session.js';
import { keepUp } from './upkeep.js';

export interface FollowOptions extends StartOptions {
  stop: AbortSignal;
  /** How often the stages are told the time. Default: a minute. */
  tickMs?: number;
}

export async function follow(session: Session, options: FollowOptions): Promise<void> {
  const { supervisor, placement } = session;
  const stages = await prepareStages(session, options);
  placement.expectsLoad = true;
  for (const stage of stages) supervisor.start(stage, false);

  const stop = AbortSignal.any([options.stop, supervisor.failed]);
  const stopped = new Promise((resolve) => (stop.aborted ? resolve(null) : stop.addEventListener('abort', resolve)));
  void keepUp(session, stop);
  // A tick may be stalled by an outage, which must not hold up the stop.
  await Promise.race([keepTicking(session, options.tickMs ?? MINUTE_MS, stop), stopped]);
  await supervisor.stop();
  supervisor.failed.throwIfAborted();
}

/** Tells every stage the time: schedules fall due, retries go out, and gates forget. */
export async function sendTick(session: Session): Promise<void> {
  await append(session, control, [tick.event(null, session.now(), null)]);
}

/** Many processes may follow. One ticks only if no other has since it last looked. */
async function keepTicking(session: Session, tickMs: number, stop: AbortSignal): Promise<void> {
  const { log, wire, logger } = session;
  let from: number | undefined;
  for (; !stop.aborted; await pause(tickMs, stop)) {
    try {
      let hasTicked = false;
      for await (const { page } of readToEnd(
        log,
        from === undefined ? [] : [{ topic: control.name, partition: 0, from }],
        { stop },
      )) {
        hasTicked ||= (await eventsOf(wire, control, 0, page)).some(({ event }) => event.type === tick.type);
      }
      if (!hasTicked) await sendTick(session);
      from = (await log.ends([control.name]))[control.name]?.[0];
    } catch (error) {
      if (stop.aborted) return;
      if (error instanceof UsageError) throw error;
      logger.warn({ cause: messageOf(error) }, 'a tick was not sent');
    }
  }
}
