import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';
import { listen } from '../../hub/listen.ts';

const host = '127.0.0.1';

/** A loopback proxy that can be unplugged. It refuses every connection until it is told a `target` port. */
export async function layCable(target: number | null = null) {
  const sockets = new Set<Socket>();
  let lost: 'out' | 'back' | null = null;
  const carry = (from: Socket, to: Socket, way: 'out' | 'back') => {
    sockets.add(from.setNoDelay());
    from.on('data', (bytes) => lost === way || to.write(bytes));
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      to.destroy();
    });
  };
  const server = createServer((near) => {
    if (target === null) return void near.destroy();
    const far = connect(target, host);
    carry(near, far, 'out');
    carry(far, near, 'back');
  });
  const { port, close } = await listen(server, { host, port: 0 }, 'a test');
  onTestFinished(close);
  return {
    url: `mqtts://${host}:${port}`,
    leadTo(port: number | null) {
      target = port;
    },
    /** Until the cut, bytes going this way vanish, and neither end is told. */
    lose(way: 'out' | 'back') {
      lost = way;
    },
    cut() {
      for (const socket of sockets) socket.destroy();
      lost = null;
    },
  };
}
