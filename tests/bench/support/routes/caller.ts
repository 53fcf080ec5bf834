import type { Records } from '../../../../hub/records.ts';
import type { Stopwatch } from './stopwatch.ts';

type Server = 'staff' | 'proctors' | 'monitoring' | 'kiosk';
/** A route that only that server has. */
const marks: Record<Server, string> = {
  staff: 'GET /api/session',
  proctors: 'GET /feed.json',
  monitoring: 'GET /metrics',
  kiosk: 'POST /api/actions',
};
const readRounds = 5;

interface Request {
  server?: Server;
  /** An account's name. */
  as?: string;
  /** For the route's `:name` and `*` parts, in order. */
  parts?: (string | undefined)[];
  query?: Record<string, string | number>;
  body?: unknown;
  /** Tells apart several timings of one route. */
  variant?: string;
  status?: number;
  watchMs?: number;
}

/** Calls and times routes, and knows which of them have not been called. */
export class Caller {
  readonly untimed = new Set<string>();
  readonly urls: Partial<Record<Server, string>>;
  readonly #watch: Stopwatch;
  readonly #records: Records;

  constructor(watch: Stopwatch, records: Records, { urls, apps }: { urls: Caller['urls']; apps: string[][] }) {
    [this.#watch, this.#records, this.urls] = [watch, records, urls];
    for (const routes of apps) {
      const [server = 'unknown'] = Object.entries(marks).find(([, mark]) => routes.includes(mark)) ?? [];
      for (const route of routes) this.untimed.add(`${server}: ${route}`);
    }
  }

  cookieOf(account: string): { name: string; value: string } {
    const { authority, accounts } = this.#records;
    return { name: `invigil-staff-${authority.centre}`, value: accounts.openSession(account) };
  }

  /** A read is repeated and a write is not. Returns the answer, if it is JSON. */
  async call(route: string, request: Request = {}) {
    const { server = 'staff', as = 'officer', parts = [], query = {}, body, variant, status, watchMs } = request;
    const [method, pattern] = route.split(' ');
    const { origin } = new URL(this.urls[server] ?? '');
    const remaining = [...parts];
    const path = pattern.replace(/:\w+|\*/g, () => String(remaining.shift()));
    const url = `${origin}${path}?${new URLSearchParams(query as Record<string, string>)}`;
    const { name, value } = this.cookieOf(as);
    const sent = body instanceof Uint8Array ? Buffer.from(body) : JSON.stringify(body);
    let text = 'null';
    const send = async (): Promise<void> => {
      const response = await fetch(url, { method, body: sent, headers: { origin, cookie: `${name}=${value}` } });
      const type = response.headers.get('content-type') ?? '';
      if (type.includes('event-stream')) {
        const events = response.body?.getReader();
        await events?.read();
        await events?.cancel();
      } else if (type.includes('json')) text = await response.text();
      else await response.arrayBuffer();
      if (status ? response.status !== status : !response.ok) throw new Error(`${route}: ${response.status} ${text}`);
    };
    const rounds = method === 'GET' && !variant?.includes('once') ? readRounds : 1;
    await this.#watch.time(`${server}: ${route}${variant ? ` (${variant})` : ''}`, send, { rounds, watchMs });
    this.untimed.delete(`${server}: ${route}`);
    return JSON.parse(text);
  }
}
