import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { getRequestListener } from '@hono/node-server';
import type { Identity } from '../../provisioning/certificates.ts';
import { type Endpoint, type Listener, listen } from '../listen.ts';
import { type ProctorAppOptions, proctorApp } from './proctor-app.ts';

/** Requests are tiny, so one that takes longer than this to arrive is holding a socket on purpose. */
const requestTimeout = 30_000;

export function startProctorServer(endpoint: Endpoint, identity: Identity, app: ProctorAppOptions): Promise<Listener> {
  const handler = getRequestListener(proctorApp(app).fetch);
  const server = app.secure
    ? createHttpsServer({ ...identity, requestTimeout }, handler)
    : createHttpServer({ requestTimeout }, handler);
  return listen(server, endpoint, 'the proctor page');
}
