import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { timingSafeEqual } from 'hono/utils/buffer';
import { kioskActionSchema } from '../../protocol/kiosk.ts';
import { UserError } from '../../protocol/user-error.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import type { Kiosk } from './kiosk.ts';

const LOOPBACK = '127.0.0.1';
const PAGES = join(ROOT, 'build/ui');
/** Many times the largest action. */
const MAX_BODY_BYTES = 1024;
const [SELF, NONE] = [["'self'"], ["'none'"]];
const contentSecurityPolicy = {
  ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
  ...{ scriptSrc: SELF, styleSrc: SELF, fontSrc: SELF, connectSrc: SELF, imgSrc: [...SELF, 'data:'] },
};

export interface KioskServer {
  readonly link: string;
  close(): Promise<void>;
}

/** Serves the candidate's page to this machine alone, and its camera picture only to the holder of the link. */
export async function serveKiosk(kiosk: Kiosk, port: number): Promise<KioskServer> {
  const token = randomBytes(24).toString('base64url');
  const server = createServer(getRequestListener(kioskApp(kiosk, token).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is taken' : `cannot be opened (${code})`;
    throw new UserError(`The kiosk's port ${port} ${cause}. Choose another, or 0 for any that is free.`);
  });
  return {
    // Browsers send the fragment neither in a request nor in a referrer.
    link: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#${token}`,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function kioskApp(kiosk: Kiosk, token: string): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY', contentSecurityPolicy }));

  // The exam's site runs in the same browser. It can point a name of its own at this port, or send requests here.
  app.use(async ({ req, env, text, header }, next) => {
    const own = new URL(`http://${LOOPBACK}:${env.incoming.socket.localPort}`);
    const origin = req.header('Origin') ?? (req.method === 'POST' ? 'missing' : own.origin);
    if (req.header('Host') !== own.host || origin !== own.origin)
      return text('Open the link that the agent gave.', 403);
    header('Cache-Control', 'no-store');
    await next();
  });
  app.get('/', async ({ html }) => html(await readFile(join(PAGES, 'candidate/index.html'), 'utf8')));
  app.get('/assets/*', serveStatic({ root: PAGES }));

  app.use('/api/*', async ({ req, body }, next) => {
    if (!(await timingSafeEqual(token, req.query('token') ?? ''))) return body(null, 401);
    await next();
  });
  app.get('/api/views', ({ req, body }) =>
    // Hono answers HEAD from this handler too, and would leave the stream open with nobody reading it.
    req.method === 'HEAD' ? body(null, 204) : body(viewStream(kiosk), 200, { 'Content-Type': 'text/event-stream' }),
  );
  app.post('/api/actions', bodyLimit({ maxSize: MAX_BODY_BYTES }), async ({ req, body }) => {
    const action = kioskActionSchema.safeParse(await req.json().catch(() => null)).data;
    if (!action) return body(null, 400);
    return body(null, kiosk.act(action) ? 204 : 409);
  });
  return app;
}

/** Each view that differs from the last, as server-sent events. A slow reader skips views; none is queued for it. */
function viewStream(kiosk: Kiosk): ReadableStream<Uint8Array> {
  let unsubscribe: (() => void) | undefined;
  let sent = '';
  return new ReadableStream({
    start(stream): void {
      const offer = (): void => {
        const view = (stream.desiredSize ?? 0) > 0 ? JSON.stringify(kiosk.view()) : sent;
        if (view !== sent) stream.enqueue(Buffer.from(`data: ${view}\n\n`));
        sent = view;
      };
      unsubscribe = kiosk.subscribe(offer);
      offer();
    },
    cancel: () => unsubscribe?.(),
  });
}
