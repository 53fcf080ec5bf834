import { createServer, type TLSSocket, type TlsOptions } from 'node:tls';
import { Aedes, type AedesOptions, type Client, type PublishPacket } from 'aedes';
import { type Endpoint, type Listener, listen } from '../listen.ts';
import { type ConnectionLimits, GuardedConnection } from './guarded-connection.ts';

/** How long a peer may take over the TLS handshake, and again over its CONNECT. */
const greetingTimeoutMs = 10_000;

export interface BrokerOptions {
  purpose: string;
  endpoint: Endpoint;
  tls: TlsOptions;
  limits: ConnectionLimits;
  /** aedes allows whatever has no rule, so none is optional. */
  access: Required<Pick<AedesOptions, 'authenticate' | 'authorizePublish' | 'authorizeSubscribe' | 'authorizeForward'>>;
}

export interface Broker extends Listener {
  publish(topic: string, payload: Buffer, options: { retain: boolean }): void;
}

export function socketOf(client: Client): TLSSocket {
  return (client.conn as GuardedConnection).socket;
}

/** An MQTT 3.1.1 broker over TLS that keeps no sessions. */
export async function startBroker({ purpose, endpoint, tls, limits, access }: BrokerOptions): Promise<Broker> {
  const aedes = await Aedes.createBroker({
    ...access,
    connectTimeout: greetingTimeoutMs,
    preConnect(_client, packet, done): void {
      // A kept session would queue messages for an absent client without bound.
      packet.clean = true;
      done(null, true);
    },
  });
  const stop = (): Promise<void> => new Promise((resolve) => aedes.close(resolve));
  const server = createServer({ ...tls, noDelay: true, handshakeTimeout: greetingTimeoutMs }, (socket) =>
    aedes.handle(new GuardedConnection(socket, limits)),
  );
  server.on('tlsClientError', (_error, socket) => socket.destroy());
  const listener = await listen(server, endpoint, purpose).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return {
    port: listener.port,
    publish(topic, payload, { retain }): void {
      // aedes discards as a duplicate any message that a later one of the same brokerId overtakes, and retained
      // messages take a slower path. An id for each path keeps a frame from wiping out the flag before it.
      const lane = retain ? ({ qos: 1, brokerId: 'retained' } as const) : ({ qos: 0, brokerId: 'live' } as const);
      const packet: PublishPacket = { cmd: 'publish', topic, payload, retain, dup: false, ...lane };
      if (!aedes.closed) aedes.publish(packet, () => {});
    },
    async close(): Promise<void> {
      await Promise.all([listener.close(), stop()]);
    },
  };
}
