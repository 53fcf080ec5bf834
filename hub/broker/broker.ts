import type { Duplex } from 'node:stream';
import { createServer, type TLSSocket, type TlsOptions } from 'node:tls';
import { Aedes, type AedesOptions, type AuthenticateError, type Client, type PublishPacket } from 'aedes';
import { type Endpoint, type Listener, listen } from '../listen.ts';
import { type ConnectionLimits, GuardedConnection } from './guarded-connection.ts';

/** How long a peer may take over the TLS handshake, and again over its CONNECT. */
const greetingTimeoutMs = 10_000;
/** Without this, a flooding peer would connect again at once for a fresh allowance. */
const floodBarMs = 5000;
/** On one port. A thousand seats that all connect anew, before their old connections lapse, take half. */
export const maxConnections = 4000;

export interface BrokerOptions {
  purpose: string;
  endpoint: Endpoint;
  tls: TlsOptions;
  /** With this, a client needs a certificate from `tls.ca`. One without is shown here, and then cut off unread. */
  onUncertified?(socket: TLSSocket): void;
  /** Once what is published to those filters would reach the client. */
  onSubscribed?(client: Client, filters: string[]): void;
  limits: ConnectionLimits;
  /** aedes allows whatever has no rule, so none is optional. */
  access: Required<Pick<AedesOptions, 'authenticate' | 'authorizePublish' | 'authorizeSubscribe' | 'authorizeForward'>>;
}

export interface Broker extends Listener {
  /** Resolves once the broker has taken it. */
  publish(topic: string, payload: Buffer, options: { retain: boolean; qos: 0 | 1 }): Promise<void>;
  /** Serves a connection that came another way than by the broker's own port, such as a WebSocket. */
  serve(stream: Duplex, address: string): void;
}

export const connectionOf = (client: Client): GuardedConnection => client.conn as GuardedConnection;

/** For a client that came by the broker's own port. */
export const socketOf = (client: Client): TLSSocket => connectionOf(client).socket as TLSSocket;

/** Refuses a client with MQTT's "server unavailable", which tells it to try again later. */
export const tryLater = (): AuthenticateError => Object.assign(new Error('Try later'), { returnCode: 3 });

function barringFloods(authenticate: BrokerOptions['access']['authenticate']): typeof authenticate {
  const barred = new Set<string>();
  return (client, username, password, done) =>
    authenticate(client, username, password, (error, admitted) => {
      if (error || !admitted) return done(error, admitted);
      // The hook has vouched for the client's id, or has replaced it by "<who>/<anything>".
      const [peer] = client.id.split('/');
      if (barred.has(peer)) {
        // The other hooks take it for admitted, so it gets no time to send them anything.
        client.conn.destroy();
        return done(tryLater(), false);
      }
      client.conn.once('flood', () => {
        barred.add(peer);
        setTimeout(() => barred.delete(peer), floodBarMs).unref();
      });
      done(null, true);
    });
}

/** An MQTT 3.1.1 broker over TLS that keeps no sessions. */
export async function startBroker(options: BrokerOptions): Promise<Broker> {
  const { purpose, endpoint, tls, onUncertified, onSubscribed, limits, access } = options;
  const aedes = await Aedes.createBroker({
    ...access,
    authenticate: barringFloods(access.authenticate),
    connectTimeout: greetingTimeoutMs,
    preConnect(_client, packet, done): void {
      // A kept session would queue messages for an absent client without bound.
      packet.clean = true;
      done(null, true);
    },
  });
  aedes.on('subscribe', (granted, client) =>
    onSubscribed?.(
      client,
      granted.map(({ topic }) => topic),
    ),
  );
  const stop = (): Promise<void> => new Promise((resolve) => aedes.close(resolve));
  const serve = (stream: Duplex, address: string): void =>
    void aedes.handle(new GuardedConnection(stream, address, limits));
  // Node's own `rejectUnauthorized` does the same, but says nothing of whom it has cut off.
  const mutual = { requestCert: onUncertified !== undefined, rejectUnauthorized: false };
  const server = createServer({ ...tls, ...mutual, noDelay: true, handshakeTimeout: greetingTimeoutMs }, (socket) => {
    if (socket.authorized || !onUncertified) return serve(socket, socket.remoteAddress ?? '');
    onUncertified(socket);
    socket.destroy();
  });
  server.maxConnections = maxConnections;
  server.on('tlsClientError', (_error, socket) => socket.destroy());
  const listener = await listen(server, endpoint, purpose).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return {
    port: listener.port,
    serve,
    async publish(topic, payload, { retain, qos }): Promise<void> {
      // aedes discards as a duplicate any message that a later one of the same brokerId overtakes, and retained and
      // QoS 1 messages take slower paths. An id for each path keeps a frame from wiping out the flag before it.
      const lane = { brokerId: `${retain}-${qos}` };
      const packet: PublishPacket = { cmd: 'publish', topic, payload, retain, qos, dup: false, ...lane };
      if (!aedes.closed) await new Promise((resolve) => aedes.publish(packet, resolve));
    },
    async close(): Promise<void> {
      await Promise.all([listener.close(), stop()]);
    },
  };
}
