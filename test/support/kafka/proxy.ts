import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** What to do with a request: pass it on, pass it on but cut the line before its answer, or keep it for later. */
export type Fate = 'pass' | 'lose the answer' | 'delay';

/** Stands between a client and a broker, and spoils the requests that `decide` picks by API key. */
export async function startProxy(port: number, brokerPort: () => number) {
  const sockets = new Set<Socket>();
  const delayed: Buffer[] = [];
  const track = (socket: Socket) => {
    sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  };
  const toBroker = () => track(connect(brokerPort(), '127.0.0.1'));

  const server = createServer((client) => {
    const broker = toBroker().on('close', () => client.destroy());
    track(client).on('close', () => broker.destroy());
    let [pending, isDoomed] = [Buffer.alloc(0), false];
    broker.on('data', (answer) => (isDoomed ? client.destroy() : client.write(answer)));
    client.on('data', (chunk) => {
      pending = Buffer.concat([pending, chunk]);
      while (pending.length >= 4 && pending.length >= 4 + pending.readInt32BE()) {
        const request = pending.subarray(0, 4 + pending.readInt32BE());
        pending = pending.subarray(request.length);
        const fate = proxy.decide(request.readInt16BE(4));
        isDoomed = fate === 'lose the answer';
        if (fate !== 'delay') broker.write(request);
        else {
          delayed.push(request);
          client.destroy();
        }
      }
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  const proxy = {
    decide: (_apiKey: number): Fate => 'pass',
    /** Lets the delayed requests arrive at last, and waits for the broker to answer them. */
    async deliverDelayed() {
      for (const request of delayed.splice(0)) {
        const broker = toBroker();
        broker.write(request);
        await once(broker, 'data');
      }
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return proxy;
}
