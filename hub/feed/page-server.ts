import { readFile } from 'node:fs/promises';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { maxRequestBytes, type PageSettings } from '../../protocol/feed-messages.ts';
import type { Identity } from '../../provisioning/certificates.ts';
import { serveAssets } from '../assets.ts';
import { type Broker, maxConnections } from '../broker/broker.ts';
import { type Endpoint, type Listener, listen } from '../listen.ts';

/** Requests are tiny, so one that takes longer than this to arrive is holding a socket on purpose. */
const requestTimeout = 30_000;
const settings: PageSettings = { broker: '/mqtt', account: 'invitation' };

export interface PageServerOptions {
  endpoint: Endpoint;
  /** Null for plain HTTP, on loopback. */
  identity: Identity | null;
  pagesDirectory: string;
  broker: Pick<Broker, 'serve'>;
  onFault(doing: string, error: unknown): void;
}

function pageApp({ pagesDirectory, onFault }: PageServerOptions): Hono {
  const [self, none] = [["'self'"], ["'none'"]];
  const contentSecurityPolicy = {
    defaultSrc: none,
    scriptSrc: self,
    styleSrc: self,
    fontSrc: self,
    imgSrc: self,
    mediaSrc: ['blob:'],
    connectSrc: self,
    baseUri: none,
    formAction: none,
    frameAncestors: none,
  };
  const page = join(pagesDirectory, 'proctor/index.html');
  return (
    new Hono()
      .use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY', contentSecurityPolicy }))
      .get('/', async (context) => context.html(await readFile(page, 'utf8'), 200, { 'Cache-Control': 'no-store' }))
      .get('/feed.json', (context) => context.json(settings))
      .get('/assets/*', serveAssets(pagesDirectory))
      // An error's own words may name a path or a host, so they go only to the hub's log.
      .onError((error, context) => {
        onFault('serve the proctor page', error);
        return context.body(null, 500);
      })
  );
}

/** Serves the proctor page's files, and the proctors' broker over WebSocket. It holds no data and has no other route. */
export function startPageServer(options: PageServerOptions): Promise<Listener> {
  const { endpoint, identity, broker } = options;
  const handler = getRequestListener(pageApp(options).fetch);
  const server = identity
    ? createHttpsServer({ ...identity, requestTimeout }, handler)
    : createHttpServer({ requestTimeout }, handler);
  server.maxConnections = maxConnections;
  // Any origin may connect: there is no cookie to ride on, and the broker asks for the invitation.
  const sockets = new WebSocketServer({ noServer: true, path: settings.broker, maxPayload: maxRequestBytes });
  server.on('upgrade', (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (webSocket) => {
      // MQTT has its own pings. These would be answered unmetered.
      webSocket.on('ping', () => webSocket.terminate());
      broker.serve(createWebSocketStream(webSocket), request.socket.remoteAddress ?? '');
    }),
  );
  return listen(server, endpoint, 'the proctor page');
}
