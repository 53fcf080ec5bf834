// A hub in a process of its own, so that the benchmark's client and browser add nothing to its event loop.
import { randomUUID } from 'node:crypto';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { SmartRouter } from 'hono/router/smart-router';
import { serveKiosk } from '../../../../agent/kiosk/server.ts';
import { startHub } from '../../../../hub/hub.ts';
import { readCentre } from '../../../../hub/init.ts';
import type { PageView } from '../../../../protocol/kiosk.ts';

/** Every route that any Hono app of this process is given, by app. */
const apps = new Map<unknown, Set<string>>();
const { add } = SmartRouter.prototype;
SmartRouter.prototype.add = function (method, path, handler) {
  if (method !== 'ALL') apps.set(this, (apps.get(this) ?? new Set<string>()).add(`${method} ${path}`));
  add.call(this, method, path, handler);
};

/** Every job that the hub repeats, by its period in milliseconds. */
const jobs = new Map<number, (() => void)[]>();
const repeat = setInterval;
globalThis.setInterval = ((job: () => void, ms: number) => {
  jobs.set(ms, [...(jobs.get(ms) ?? []), job]);
  return repeat(job, ms);
}) as typeof setInterval;
const hub = await startHub(readCentre(process.argv[2]));
globalThis.setInterval = repeat;

// A kiosk's server has no store. It is given one fixed view, and no camera.
const notice = { title: 'Statistics', atReception: false, captureDays: 30, clipsShowEyes: false };
const view = { step: 'notice', language: 'en', exam: null, ...notice } as PageView;
const kiosk = await serveKiosk({ view: () => view, bar: () => view, act: () => true, subscribe: () => () => {} }, 0);

const delay = monitorEventLoopDelay({ resolution: 1 });
delay.enable();

const questions = {
  about: () => ({
    urls: { ...hub.urls, kiosk: kiosk.link },
    ports: hub.ports,
    apps: [...apps.values()].map((routes) => [...routes]),
    periods: [...jobs.keys()].sort((a, b) => a - b),
  }),
  /** Since it was last asked. */
  longestBlockMs(): number {
    const ms = delay.max / 1e6;
    delay.reset();
    return ms;
  },
  cpuMs: () => (process.cpuUsage().user + process.cpuUsage().system) / 1000,
  runJobs(period: number): void {
    for (const job of jobs.get(period) ?? []) job();
  },
  commitFlag(): void {
    const [id, start] = [randomUUID(), Date.now() / 1000];
    const flag = { id, group: id, kind: 'phone', start, end: null, reason: 'A phone', priority: 'high' } as const;
    const seated = hub.attempts();
    const attempt = seated[Math.floor(Math.random() * seated.length)];
    hub.records.cases.report(attempt, { ...flag, thresholds: {}, models: {} }, { seconds: 0, estimated: false });
  },
  skipAhead(ms: number): void {
    const { now } = Date;
    Date.now = () => now() + ms;
  },
};
export type Questions = typeof questions;

process.on('message', ([name, value]: [keyof Questions, number]) => process.send?.([questions[name](value)]));
process.on('disconnect', () => void hub.close().finally(() => process.exit()));
process.send?.([]);
