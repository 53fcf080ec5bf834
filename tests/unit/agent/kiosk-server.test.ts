import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { type KioskServer, serveKiosk } from '../../../agent/kiosk/server.ts';
import type { KioskAction, KioskView } from '../../../protocol/kiosk.ts';
import { scratchFolder } from '../../support/scratch.ts';

const actions: KioskAction[] = [];
const pages = new Set<() => void>();
let view: KioskView = { step: 'vacant' };
const kiosk = {
  view: () => view,
  act: (action: KioskAction) => actions.push(action) > 0,
  subscribe(page: () => void) {
    pages.add(page);
    return () => void pages.delete(page);
  },
};
let server: KioskServer;
let link: URL;
let token: string;

beforeAll(async () => {
  server = await serveKiosk(kiosk, 0);
  link = new URL(server.link);
  token = link.hash.slice(1);
});
afterAll(() => server.close());

async function ask(path: string, headers: Record<string, string> = {}, body?: string): Promise<IncomingMessage> {
  const sent = request(link.origin, { path, method: body ? 'POST' : 'GET', headers, agent: false }).end(body);
  return (await once(sent, 'response'))[0];
}

const statusOf = async (...question: Parameters<typeof ask>) => (await ask(...question)).destroy().statusCode;

it('serves its page on loopback under a strict policy', async () => {
  expect(link.hostname).toBe('127.0.0.1');
  const { statusCode, headers } = (await ask('/')).resume();
  expect(statusCode).toBe(200);
  expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
  expect(headers['cache-control']).toBe('no-store');
});

it('shows and does nothing without the right Host, Origin and token', async () => {
  const start = JSON.stringify({ type: 'start' });
  const own = { Origin: link.origin };
  const other = { Origin: 'http://127.0.0.1:1' };
  expect(await statusOf('/api/views')).toBe(401);
  expect(await statusOf(`/api/views?token=${token.slice(1)}`)).toBe(401);
  expect(await statusOf(`/api/views?token=${token}`, { Host: `exam.test:${link.port}` })).toBe(403);
  expect(await statusOf(`/api/views?token=${token}`, other)).toBe(403);
  expect(await statusOf('/api/actions', own, start)).toBe(401);
  expect(await statusOf(`/api/actions?token=${token}`, {}, start)).toBe(403);
  expect(await statusOf(`/api/actions?token=${token}`, other, start)).toBe(403);
  expect(await statusOf(`/api/actions?token=${token}`, own, '{"type":"scored","grade":"good"}')).toBe(400);
  expect(await statusOf(`/api/actions?token=${token}`, own, 'not JSON')).toBe(400);
  expect(await statusOf(`/api/actions?token=${token}`, own, start.padEnd(5000))).toBe(413);
  expect([actions, pages.size]).toEqual([[], 0]);

  expect(await statusOf(`/api/actions?token=${token}`, own, start)).toBe(204);
  expect(actions).toEqual([{ type: 'start' }]);
});

it('streams each new view, and forgets a page that has gone', async () => {
  const stream = (await ask(`/api/views?token=${token}`)).setEncoding('utf8');
  expect(await once(stream, 'data')).toEqual(['data: {"step":"vacant"}\n\n']);
  view = { step: 'scoring' };
  for (const page of pages) page();
  expect(await once(stream, 'data')).toEqual(['data: {"step":"scoring"}\n\n']);
  stream.destroy();
  await vi.waitFor(() => expect(pages.size).toBe(0), 30_000);
});

it('names a port that is taken, and has a new token on each start', async () => {
  await expect(serveKiosk(kiosk, Number(link.port))).rejects.toThrow(`port ${link.port} is taken`);
  const next = await serveKiosk(kiosk, 0);
  await next.close();
  expect(new URL(next.link).hash).not.toBe(link.hash);
});

it('keeps its link in a file that other users cannot read, for as long as it serves', async () => {
  const file = join(scratchFolder(), 'kiosk-link');
  const next = await serveKiosk(kiosk, 0, file);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o027]).toEqual([`${next.link}\n`, 0]);
  await next.close();
  expect(existsSync(file)).toBe(false);
  await expect(serveKiosk(kiosk, 0, join(file, 'nowhere'))).rejects.toThrow('Check "kioskLinkFile"');
});

it('lets an extension act, but only with the token', async () => {
  const [extension, hand] = [{ Origin: `chrome-extension://${'a'.repeat(32)}` }, '{"type":"hand","raised":true}'];
  expect(await statusOf('/api/bar', extension)).toBe(401);
  expect(await statusOf('/api/actions', extension, hand)).toBe(401);
  expect(await statusOf(`/api/actions?token=${token}`, extension, hand)).toBe(204);
});
