import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { getRequestListener } from '@hono/node-server';
import type { Identity } from '../../provisioning/certificates.ts';
import { type Endpoint, type Listener, listen } from '../listen.ts';
import { type StaffAppOptions, staffApp } from './app.ts';

export function startStaffServer(endpoint: Endpoint, identity: Identity, app: StaffAppOptions): Promise<Listener> {
  const handler = getRequestListener(staffApp(app).fetch);
  const server = app.secure ? createHttpsServer(identity, handler) : createHttpServer(handler);
  return listen(server, endpoint, 'the staff console');
}
