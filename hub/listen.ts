import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { UserError } from '../protocol/user-error.ts';

export interface Endpoint {
  host: string;
  port: number;
}

export interface Listener {
  port: number;
  /** Cuts every connection too, so that no peer can hold up a shutdown. */
  close(): Promise<void>;
}

/** Connections that may wait to be accepted. Node's own 511 would turn away half of a full centre after a restart. */
const backlog = 2048;

const remedies: Record<string, string> = {
  EADDRINUSE: 'the port is taken. Stop the program that has it, or choose another port',
  EACCES: 'this user may not open that port. Choose one above 1023, or give the service CAP_NET_BIND_SERVICE',
  ERR_SOCKET_BAD_PORT: 'there is no such port. Choose one from 0 to 65535',
};

export async function listen(server: Server, { host, port }: Endpoint, purpose: string): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  try {
    await once(server.listen({ port, host, backlog }), 'listening');
  } catch (error) {
    const code = String((error as NodeJS.ErrnoException).code);
    const remedy = remedies[code] ?? `${code}. Give an address of this machine`;
    throw new UserError(`Cannot listen for ${purpose} on ${host}:${port}: ${remedy}.`);
  }
  return {
    port: (server.address() as AddressInfo).port,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
