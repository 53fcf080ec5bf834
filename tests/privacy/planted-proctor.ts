import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import type { ProctorAccess } from '../../hub/feed/proctor-side.ts';
import { ROOT } from '../../provisioning/setup/paths.ts';
import { openDesk } from '../support/proctor-desk.ts';
import type { Exhibit } from './planted-scan.ts';

const host = '127.0.0.1';

/** A proctor who subscribes to everything, by TLS or by WebSocket. */
export async function openCuriousDesk(access: ProctorAccess, url: string) {
  const desk = await openDesk(access, { url, checkServerIdentity: () => undefined } as { url: string });
  await desk.client.unsubscribeAsync(access.mqtt.topic);
  for (const filter of ['#', '$SYS/#', 'invigil/v1/seats/#']) await desk.client.subscribeAsync(filter).catch(() => {});
  return desk;
}

/** The chain that the broker shows, and the CA's file, which comes with an invitation. */
export async function certificatesAt(port: number, caFile: string): Promise<Exhibit[]> {
  const ca = readFileSync(caFile);
  const socket = connectTls({ host, port, ca, checkServerIdentity: () => undefined });
  await once(socket, 'secureConnect');
  const { raw, issuerCertificate } = socket.getPeerCertificate(true);
  socket.destroy();
  return [raw, issuerCertificate.raw, new X509Certificate(ca).raw].map((bytes) => ({ where: 'certificate', bytes }));
}

/** Whole HTTP responses, with their status lines and headers: every file of the page, and every kind of error. */
export async function responsesAt(port: number): Promise<Exhibit[]> {
  const assets = readdirSync(join(ROOT, 'build/ui/assets')).map((name) => `/assets/${name}`);
  const strays = [
    '/api/sittings',
    '/api/cases',
    '/staff/',
    '/mqtt',
    '/assets/',
    '/assets/%',
    '/assets/../../../package.json',
  ];
  const requests = [
    ...['/', '/feed.json', ...assets, ...strays].map((path) => `GET ${path} HTTP/1.1\r\nHost: ${host}`),
    ...['POST', 'OPTIONS', 'TRACE'].map((method) => `${method} / HTTP/1.1\r\nHost: ${host}`),
    'GET /no-host HTTP/1.0',
    'GET /bad-host HTTP/1.1\r\nHost: [',
    'not HTTP',
  ];
  const responses: Exhibit[] = [];
  for (const request of requests) {
    const socket = connect(port, host);
    socket.write(`${request}\r\nConnection: close\r\n\r\n`);
    responses.push({ where: request.split(' HTTP')[0], bytes: await buffer(socket) });
  }
  return responses;
}
