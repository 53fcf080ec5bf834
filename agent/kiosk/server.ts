import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rm } from 'node:fs/promises';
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
import { writeWhole } from '../../protocol/write-whole.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import type { Kiosk, Viewer } from './kiosk.ts';

const LOOPBACK = '127.0.0.1';
const PAGES = join(ROOT, 'build/ui');
/** Many times the largest action. */
const MAX_BODY_BYTES = 1024;
/** The browser's user reads the link through the file's group. */
const LINK_FILE_MODE = 0o640;
/** No page can claim such an origin. The extension's id depends on who packed it, so the token alone tells it apart. */
const EXTENSION_ORIGIN = /^chrome-extension:\/\/[a-p]{32}$/;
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
export async function serveKiosk(kiosk: Kiosk, port: number, linkFile?: string): Promise<KioskServer> {
  const token = randomBytes(24).toString('base64url');
  const server = createServer(getRequestListener(kioskApp(kiosk, token).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'is taken' : `cannot be opened (${code})`;
    throw new UserError(`The kiosk's port ${port} ${cause}. Choose another, or 0 for any that is free.`);
  });
  // Browsers send the fragment neither in a request nor in a referrer.
  const link = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/#${token}`;
  try {
    if (linkFile) writeWhole(linkFile, `${link}\n`, LINK_FILE_MODE);
  } catch (error) {
    server.close();
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`The kiosk's link cannot be written to "${linkFile}" (${code}). Check "kioskLinkFile".`);
  }
  return {
    link,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await Promise.allSettled([closed, linkFile && rm(linkFile)]);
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
    if (req.header('Host') !== own.host || (origin !== own.origin && !EXTENSION_ORIGIN.test(origin)))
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
  for (const [route, viewer, view] of [
    ['views', 'page', () => kiosk.view()],
    // The time is there so that the extension can tell a hung agent from a quiet one.
    ['bar', 'extension', () => ({ ...kiosk.bar(), second: Math.floor(performance.now() / 1000) })],
  ] as const) {
    app.get(`/api/${route}`, ({ req, body }) =>
      // Hono answers HEAD from this handler too, and would leave the stream open with nobody reading it.
      req.method === 'HEAD'
        ? body(null, 204)
        : body(viewStream(kiosk, viewer, view), 200, { 'Content-Type': 'text/event-stream' }),
    );
  }
  app.post('/api/actions', bodyLimit({ maxSize: MAX_BODY_BYTES }), async ({ req, body }) => {
    const action = kioskActionSchema.safeParse(await req.json().catch(() => null)).data;
    if (!action) return body(null, 400);
    return body(null, kiosk.act(action) ? 204 : 409);
  });
  return app;
}

/** Each view that differs from the last, as server-sent events. A slow reader skips views; none is queued for it. */
function viewStream(kiosk: Kiosk, viewer: Viewer, current: () => object): ReadableStream<Uint8Array> {
  let unsubscribe: (() => void) | undefined;
  let sent = '';
  return new ReadableStream({
    start(stream): void {
      const offer = (): void => {
        const view = (stream.desiredSize ?? 0) > 0 ? JSON.stringify(current()) : sent;
        if (view !== sent) stream.enqueue(Buffer.from(`data: ${view}\n\n`));
        sent = view;
      };
      unsubscribe = kiosk.subscribe(offer, viewer);
      offer();
    },
    cancel: () => unsubscribe?.(),
  });
}
