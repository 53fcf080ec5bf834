import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { z } from 'zod';
import { signInRequestSchema, verdictRequestSchema } from '../../protocol/feed-messages.ts';
import type { Feed } from '../feed/feed.ts';
import { publicFlag } from '../feed/public-flag.ts';
import type { FlagStore } from '../store/flags.ts';
import type { Grant, InvitationStore } from '../store/invitations.ts';
import { clipResponse } from './clip-response.ts';
import { eventStream } from './event-stream.ts';
import { SignInLimit } from './sign-in-limit.ts';

/** The largest request is a verdict on 500 flags. */
const maxBodyBytes = 64 * 1024;
const refusalStatus = { 'unknown-flag': 404, 'already-reviewed': 409, 'technical-fault': 422 } as const;

export interface ProctorAppOptions {
  centre: string;
  secure: boolean;
  pagesDirectory: string;
  feed: Feed;
  flags: FlagStore;
  invitations: InvitationStore;
  /** A page has connected, and should not wait for the next wall. */
  onWatch(sitting: string): void;
  onFault(doing: string, error: unknown): void;
}

type Environment = { Bindings: HttpBindings; Variables: { grant: Grant } };

async function bodyOf<Body>(context: Context, schema: z.ZodType<Body>): Promise<Body> {
  const { data, success } = schema.safeParse(await context.req.json().catch(() => null));
  if (!success) throw new HTTPException(400, { res: context.json({ error: 'malformed' }, 400) });
  return data;
}

/** All that is served to proctors. Every route under /api but signing in needs a session. */
export function proctorApp(options: ProctorAppOptions): Hono<Environment> {
  const { secure, pagesDirectory, feed, flags, invitations } = options;
  // Cookies ignore the port, so two hubs on one host need two names.
  const cookieName = `${secure ? '__Host-' : ''}invigil-${options.centre}`;
  const cookie = { httpOnly: true, sameSite: 'Strict', secure, path: '/' } as const;
  const sessionOf = (context: Context): string => getCookie(context, cookieName) ?? '';
  const signInLimit = new SignInLimit();
  const [self, none] = [["'self'"], ["'none'"]];
  const app = new Hono<Environment>();

  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      xFrameOptions: 'DENY',
      contentSecurityPolicy: {
        defaultSrc: none,
        scriptSrc: self,
        styleSrc: self,
        fontSrc: self,
        imgSrc: self,
        mediaSrc: self,
        connectSrc: self,
        baseUri: none,
        formAction: none,
        frameAncestors: none,
      },
    }),
    async (context, next) => {
      const isWrite = !['GET', 'HEAD'].includes(context.req.method);
      if (isWrite && context.req.header('Origin') !== new URL(context.req.url).origin) {
        return context.json({ error: 'wrong-origin' }, 403);
      }
      await next();
      if (!context.req.path.startsWith('/assets/')) context.res.headers.set('Cache-Control', 'no-store');
    },
    bodyLimit({ maxSize: maxBodyBytes, onError: (context) => context.json({ error: 'too-large' }, 413) }),
  );

  app.get('/', async (context) => context.html(await readFile(join(pagesDirectory, 'proctor/index.html'), 'utf8')));
  app.get('/assets/*', serveStatic({ root: pagesDirectory }));

  app.post('/api/session', async (context) => {
    const { token } = await bodyOf(context, signInRequestSchema);
    const address = context.env.incoming.socket.remoteAddress ?? '';
    const wait = signInLimit.wait(address, performance.now());
    if (wait > 0) return context.json({ error: 'too-many-tries' }, 429, { 'Retry-After': String(wait) });
    const grant = invitations.byToken(token);
    if (!grant) {
      signInLimit.fail(address);
      return context.json({ error: 'bad-link' }, 401);
    }
    invitations.closeSession(sessionOf(context));
    setCookie(context, cookieName, invitations.openSession(grant), cookie);
    return context.body(null, 204);
  });

  app.use('/api/*', async (context, next) => {
    const grant = invitations.bySession(sessionOf(context));
    if (!grant) return context.json({ error: 'signed-out' }, 401);
    context.set('grant', grant);
    await next();
  });

  app.get('/api/session', (context) => context.body(null, 204));

  app.delete('/api/session', (context) => {
    invitations.closeSession(sessionOf(context));
    deleteCookie(context, cookieName, cookie);
    return context.body(null, 204);
  });

  app.get('/api/events', (context) => {
    // Hono answers HEAD from this handler and drops the body uncancelled, which would watch the feed for ever.
    if (context.req.method === 'HEAD') return context.body(null, 204);
    const { sitting } = context.var.grant;
    const session = sessionOf(context);
    const isSignedIn = (): boolean => invitations.bySession(session) !== undefined;
    options.onWatch(sitting);
    return eventStream({ feed, sitting, flags: flags.inSitting(sitting).map(publicFlag), isSignedIn });
  });

  app.get('/api/clips/:flag', (context) => {
    const mp4 = flags.clip(context.var.grant.sitting, context.req.param('flag'));
    return mp4 ? clipResponse(mp4, context.req.header('Range')) : context.json({ error: 'no-clip' }, 404);
  });

  app.post('/api/verdicts', async (context) => {
    const outcome = flags.saveVerdict(context.var.grant, await bodyOf(context, verdictRequestSchema));
    if (typeof outcome === 'string') return context.json({ error: outcome }, refusalStatus[outcome]);
    feed.flags(outcome);
    return context.json(outcome.map(publicFlag));
  });

  // An error's own words may name a path, a host or a seat, so they go only to the hub's log.
  app.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    options.onFault('answer a proctor', error);
    return context.json({ error: 'hub-fault' }, 500);
  });
  return app;
}
