import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { onTestFinished } from 'vitest';
import type { ProctorAccess, Uplink } from '../../hub/feed/proctor-side.ts';
import { listen } from '../../hub/listen.ts';
import { createAuthority, issueHubCertificate } from '../../provisioning/certificates.ts';
import { eventually } from './waiting.ts';

const shipped = join(import.meta.dirname, '../../deploy/relay');
const loopback = { host: '127.0.0.1', port: 0 };

/** Mosquitto with the shipped files, changed only in folder, user and ports, and a provider's static web server. */
export async function openRelay(pagesDirectory = '') {
  const folder = mkdtempSync(join(tmpdir(), 'invigil-relay-'));
  const file = (name: string) => join(folder, name);
  const authority = await createAuthority();
  const identity = await issueHubCertificate(authority, [loopback.host]);
  const spare = [await listen(createServer(), loopback, 'a test'), await listen(createServer(), loopback, 'a test')];
  const [tls, wss] = spare.map(({ port }) => port);
  await Promise.all(spare.map(({ close }) => close()));
  const config = readFileSync(join(shipped, 'mosquitto.conf'), 'utf8')
    .replaceAll('/etc/invigil-relay', folder)
    .replace('listener 8883', `listener ${tls} ${loopback.host}`)
    .replace('listener 8884', `listener ${wss} ${loopback.host}\nsocket_domain ipv4`);
  writeFileSync(file('mosquitto.conf'), `user ${userInfo().username}\n${config}`);
  writeFileSync(file('cert.pem'), identity.cert);
  writeFileSync(file('key.pem'), identity.key);
  writeFileSync(file('passwords'), '');
  copyFileSync(join(shipped, 'acl'), file('acl'));

  const settings = readFileSync(join(shipped, 'feed.json'), 'utf8').replace(
    'relay.example.org:8884',
    `127.0.0.1:${wss}`,
  );
  const [policy] = readFileSync(join(shipped, 'README.md'), 'utf8').match(/(?<=^Content-Security-Policy: ).*/m) ?? [''];
  const headers = { 'Content-Security-Policy': policy.replace('relay.example.org:8884', `127.0.0.1:${wss}`) };
  const site = new Hono()
    .get('/feed.json', (context) => context.body(settings))
    .get('/', (context) => context.html(readFileSync(join(pagesDirectory, 'proctor/index.html'), 'utf8'), 200, headers))
    .get('/assets/*', serveStatic({ root: pagesDirectory }));
  const web = await listen(createHttpsServer(identity, getRequestListener(site.fetch)), loopback, 'a test');

  let broker: ChildProcess | undefined;
  let output = '';
  const says = (words: string) => eventually(() => output.includes(words) || Promise.reject(new Error(output)));
  const reload = async () => {
    output = '';
    if (broker?.kill('SIGHUP')) await says('Reloading config');
  };
  const addAccount = (username: string) => {
    const password = randomBytes(12).toString('hex');
    execFileSync('mosquitto_passwd', ['-b', file('passwords'), username, password]);
    return password;
  };
  const relay = {
    url: `mqtts://${loopback.host}:${tls}`,
    port: tls,
    log: () => output,
    wssUrl: `wss://${loopback.host}:${wss}`,
    ca: authority.cert,
    async start() {
      output = '';
      const env = { PATH: `${process.env.PATH}:/usr/sbin` };
      broker = spawn('mosquitto', ['-c', file('mosquitto.conf')], { env, stdio: ['ignore', 'ignore', 'pipe'] });
      broker.stderr?.on('data', (chunk) => (output += chunk));
      await says('running');
    },
    async kill() {
      if (broker?.kill('SIGKILL')) await once(broker, 'exit');
      broker = undefined;
    },
    async addHub(centre: string): Promise<Uplink> {
      const password = addAccount(centre);
      await reload();
      return { url: relay.url, ca: relay.ca, password, pageUrl: `https://${loopback.host}:${web.port}` };
    },
    /** Fills in the lines that the shipped ACL gives for a proctor. */
    async addProctor({ link }: Pick<ProctorAccess, 'link'>) {
      const ids = new URLSearchParams(new URL(link).hash.slice(1));
      const username = `desk-${randomBytes(4).toString('hex')}`;
      const lines = (readFileSync(join(shipped, 'acl'), 'utf8').match(/(?<=^# )(user|topic) .*/gm) ?? []).join('\n');
      const rules = lines
        .replace('PROCTOR', username)
        .replaceAll('CENTRE/SITTING', `${ids.get('centre')}/${ids.get('sitting')}`);
      appendFileSync(file('acl'), `\n${rules}\n`);
      const password = addAccount(username);
      await reload();
      return { username, password, ca: relay.ca };
    },
  };
  onTestFinished(async () => {
    await Promise.all([relay.kill(), web.close()]);
    rmSync(folder, { recursive: true });
  });
  await relay.start();
  return relay;
}
