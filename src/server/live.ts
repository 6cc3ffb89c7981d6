import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import { messageOf } from '../runtime/errors.js';
import { SECOND_MS } from '../runtime/time.js';
import { Bell, pause } from '../runtime/waiting.js';
import type { AppParts } from './app.js';

/** Proxies close a stream that stays silent. */
const HEARTBEAT_MS = 15 * SECOND_MS;

export interface Update {
  event: string;
  data: unknown;
  isLast?: boolean;
}

/** One watch on the log for all streams. It also keeps the view level, so that no query has a backlog to fold. */
export class Live {
  version = 0;
  private readonly changed = new Bell();

  constructor(private readonly parts: AppParts) {
    void this.watch();
  }

  /** Server-sent events: what `look` gives now, and again whenever that changes. A slow reader skips to the latest. */
  stream(c: Context, look: () => Update | Promise<Update>): Response {
    c.header('X-Accel-Buffering', 'no');
    return streamSSE(c, async (stream) => {
      const ended = new AbortController();
      stream.onAbort(() => ended.abort());
      for (let sent = ''; !ended.signal.aborted && !this.parts.stop.aborted; ) {
        const { version } = this;
        const update = await look();
        const data = JSON.stringify(update.data);
        await (data === sent ? stream.write(':\n\n') : stream.writeSSE({ event: update.event, data }));
        sent = data;
        if (update.isLast) return;
        if (version === this.version) await this.changed.wait(HEARTBEAT_MS, ended.signal);
      }
    });
  }

  private async watch(): Promise<void> {
    const { sluice, stop, logger } = this.parts;
    stop.addEventListener('abort', () => this.announce());
    for (; !stop.aborted; await pause(SECOND_MS, stop)) {
      try {
        for await (const _ of sluice.changes(stop)) this.announce();
      } catch (error) {
        if (!stop.aborted) logger.warn({ cause: messageOf(error) }, 'the view was not brought level');
      }
    }
  }

  private announce(): void {
    this.version++;
    this.changed.ring();
  }
}
