import { createServer } from 'node:http';
import { BlockList, isIPv6 } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { type Endpoint, type Listener, listen } from '../listen.ts';
import { healthOf, type Monitored } from './health.ts';
import { metricsOf } from './metrics.ts';

const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const MAX_CONNECTIONS = 50;
const REQUEST_TIMEOUT_MS = 10_000;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Admits this machine and the given networks. It goes by the connection, never by a header. */
export function admitting(networks: readonly string[]): (peer?: string, own?: string) => boolean {
  const allowed = new BlockList();
  for (const [address, bits] of [...LOOPBACK, ...networks].map((network) => network.split('/'))) {
    allowed.addSubnet(address, Number(bits), familyOf(address));
  }
  return (peer, own) => peer !== undefined && (peer === own || allowed.check(peer, familyOf(peer)));
}

export function startMonitoring(
  { allow, ...endpoint }: Endpoint & { allow: readonly string[] },
  hub: Monitored,
  onFault: (doing: string, error: unknown) => void,
): Promise<Listener> {
  const admits = admitting(allow);
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(async (context, next) => {
      const { remoteAddress, localAddress } = context.env.incoming.socket;
      return admits(remoteAddress, localAddress) ? next() : context.text('Not from this network.\n', 403);
    })
    .get('/health', (context) => {
      const health = healthOf(hub);
      return context.json(health, health.healthy ? 200 : 503);
    })
    .get('/metrics', async (context) => {
      const registry = metricsOf(hub);
      return context.body(await registry.metrics(), 200, { 'Content-Type': registry.contentType });
    })
    .onError((error, context) => {
      onFault('report its health', error);
      return context.json({ healthy: false, problems: ['The hub cannot read its records. See its log.'] }, 503);
    });
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, getRequestListener(app.fetch));
  server.maxConnections = MAX_CONNECTIONS;
  return listen(server, endpoint, 'health and metrics');
}
