import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import type { z } from 'zod';
import { enrolmentPath, enrolmentRequestSchema } from '../../protocol/enrolment.ts';
import { type Account, type Overview, staffRequests } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import { GuessLimit } from '../access/guess-limit.ts';
import type { Hub } from '../api.ts';
import { serveAssets } from '../assets.ts';
import { callsAt, checkInRoutes } from '../checkin/routes.ts';
import { dayRoutes } from '../day/routes.ts';
import { checked } from '../store/checked.ts';
import { WrongSecret } from '../vault/keyring.ts';
import { adminRoutes } from './admin-routes.ts';
import { caseRoutes } from './case-routes.ts';
import { roomRoutes } from './room-routes.ts';
import type { StaffContext, StaffRoute } from './route.ts';

/** A new part of the console adds its routes here. */
const staffRoutes: StaffRoute[] = [...dayRoutes, ...roomRoutes, ...checkInRoutes, ...caseRoutes, ...adminRoutes];

/** Room for a list of a thousand seats, or a sitting with all its hosts. */
const jsonBodyBytes = 48 * 1024;
const [self, none] = [["'self'"], ["'none'"]];
const contentSecurityPolicy = {
  ...{ defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none },
  ...{ scriptSrc: self, styleSrc: self, fontSrc: self, connectSrc: self },
  // A clip is played from memory, so that no plain one has an address or a place in the browser's cache.
  mediaSrc: ['blob:'],
  imgSrc: [...self, 'blob:'],
};

export interface StaffAppOptions {
  /** The listener is one of the hub's parts, so it starts before the hub is whole. */
  hub(): Hub;
  secure: boolean;
  pagesDirectory: string;
  onFault(doing: string, error: unknown): void;
  /** Null when the token was refused. */
  onEnrolment?(seat: string | null): void;
}

function refuse(status: 401 | 403 | 413 | 429, message: string): never {
  throw new HTTPException(status, { message });
}

const limitTo = (maxSize = jsonBodyBytes): MiddlewareHandler =>
  bodyLimit({ maxSize, onError: () => refuse(413, `The request is over ${maxSize} bytes. Send less.`) });

async function bodyOf<Body>(context: StaffContext, schema: z.ZodType<Body>): Promise<Body> {
  return checked(schema, await context.req.json().catch(() => null));
}

/** All that is served to staff, and the one route by which boxes enrol. */
export function staffApp(options: StaffAppOptions): Hono<{ Bindings: HttpBindings }> {
  const { hub, secure, pagesDirectory, onFault, onEnrolment } = options;
  const app = new Hono<{ Bindings: HttpBindings }>();
  const guesses = new GuessLimit();
  // Cookies ignore the port, so two hubs on one host need two names.
  const cookieName = (): string => `${secure ? '__Host-' : ''}invigil-staff-${hub().records.authority.centre}`;
  const cookie = { httpOnly: true, sameSite: 'Strict', secure, path: '/' } as const;
  const sessionOf = (context: StaffContext): string => getCookie(context, cookieName()) ?? '';
  const accountOf = (context: StaffContext): Account =>
    hub().records.accounts.bySession(sessionOf(context)) ?? refuse(401, 'You are signed out. Sign in again.');

  async function guessing<Result>(
    context: StaffContext,
    name: string | null,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const address = context.env.incoming.socket.remoteAddress ?? '';
    const refund = guesses.charge(name, address) ?? refuse(429, 'Too many wrong tries. Wait a minute.');
    try {
      const result = await work();
      refund();
      return result;
    } catch (error) {
      if (!(error instanceof WrongSecret)) refund();
      throw error;
    }
  }

  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY', contentSecurityPolicy }));
  app.use(async (context, next) => {
    const isWrite = !['GET', 'HEAD'].includes(context.req.method);
    if (isWrite && context.req.header('Origin') !== new URL(context.req.url).origin) {
      refuse(403, 'The request came from another site. Use the staff console.');
    }
    await next();
    if (!context.req.path.startsWith('/assets/')) context.res.headers.set('Cache-Control', 'no-store');
  });

  app.get('/', async (context) => context.html(await readFile(join(pagesDirectory, 'staff/index.html'), 'utf8')));
  app.get('/assets/*', serveAssets(pagesDirectory));

  app.post(enrolmentPath, limitTo(), async (context) => {
    const { secret, signingRequest } = await bodyOf(context, enrolmentRequestSchema);
    return guessing(context, null, async () => {
      const issued = await hub().records.boxes.enrol(secret, signingRequest);
      onEnrolment?.(issued?.seat ?? null);
      if (!issued)
        throw new WrongSecret('The token has been used, has expired or was replaced. Ask an admin for a new one.');
      return context.json({ ...issued, url: hub().urls.seats });
    });
  });

  app.post('/api/session', limitTo(), async (context) => {
    const { name, passphrase } = await bodyOf(context, staffRequests.signIn);
    const session = await guessing(context, name, () => hub().records.accounts.signIn(name, passphrase));
    hub().records.accounts.signOut(sessionOf(context));
    setCookie(context, cookieName(), session, cookie);
    return context.body(null, 204);
  });
  app.get('/api/session', (context) => {
    const account = accountOf(context);
    const referred = account.role === 'officer' ? (hub().records.cases.counts().referred ?? 0) : 0;
    const calls = account.role === 'admin' ? 0 : Object.values(callsAt(hub())).flat().length;
    return context.json({ account, referred, calls, ...hub().health() } satisfies Overview);
  });
  app.delete('/api/session', (context) => {
    hub().records.accounts.signOut(sessionOf(context));
    deleteCookie(context, cookieName(), cookie);
    return context.body(null, 204);
  });
  app.put('/api/passphrase', limitTo(), async (context) => {
    const [{ name }, { accounts }] = [accountOf(context), hub().records];
    const { current, next } = await bodyOf(context, staffRequests.changePassphrase);
    await guessing(context, name, () => accounts.changePassphrase(name, current, next));
    setCookie(context, cookieName(), accounts.openSession(name), cookie);
    return context.body(null, 204);
  });

  for (const { method, path, roles, maxBodyBytes, handle } of staffRoutes) {
    const admit = (context: StaffContext): Account => {
      const account = accountOf(context);
      if (account.mustChange) refuse(403, 'Choose a passphrase of your own first.');
      return roles.includes(account.role) ? account : refuse(403, `This needs the role of ${roles.join(' or ')}.`);
    };
    const beforeBody: MiddlewareHandler = (context, next) => {
      admit(context);
      return limitTo(maxBodyBytes)(context, next);
    };
    app.on(method, `/api${path}`, beforeBody, async (context: StaffContext) => {
      const account = admit(context);
      const result = await handle({
        hub: hub(),
        account,
        actor: account.name,
        context,
        param: (name) => context.req.param(name) ?? '',
        body: (schema) => bodyOf(context, schema),
        query: (schema) => checked(schema, context.req.query()),
        guessing: (work) => guessing(context, account.name, work),
      });
      return result instanceof Response ? result : context.json(result ?? null);
    });
  }

  app.onError((error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof UserError) return context.json({ error: error.message }, 422);
    onFault('answer a member of staff', error);
    return context.json({ error: "The hub had a fault. Try again, and tell IT staff to read the hub's log." }, 500);
  });
  return app;
}
