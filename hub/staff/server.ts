import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer, type ServerOptions } from 'node:https';
import { createSecureContext } from 'node:tls';
import { getRequestListener } from '@hono/node-server';
import type { Identity } from '../../provisioning/certificates.ts';
import { ENROLMENT_SERVER_NAME } from '../../provisioning/enrolment.ts';
import { type Endpoint, type Listener, listen } from '../listen.ts';
import { type StaffAppOptions, staffApp } from './app.ts';

/** Browsers get the institution's `own` certificate if there is one. A box that enrols always gets the centre's. */
export function startStaffServer(
  endpoint: Endpoint,
  identity: Identity,
  app: StaffAppOptions,
  own: Identity = identity,
): Promise<Listener> {
  const handler = getRequestListener(staffApp(app).fetch);
  const forBoxes = createSecureContext(identity);
  const tls: ServerOptions = {
    ...own,
    SNICallback: (name, use) => use(null, name === ENROLMENT_SERVER_NAME ? forBoxes : undefined),
  };
  const server = app.secure ? createHttpsServer(tls, handler) : createHttpServer(handler);
  return listen(server, endpoint, 'the staff console');
}
