import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { isLoopback } from '../../hub/addresses.ts';
import { signedIn } from '../support/proctor-client.ts';
import { clipOf, eventually, openCentre, sampleFlag, sampleMp4, watchFeed } from '../support/test-centre.ts';

async function centreWithFlag(changes = {}) {
  const centre = await openCentre();
  const { link, delivered } = await centre.seat();
  const flag = sampleFlag({ end: 1_800_000_004, ...changes });
  link.sendFlag(flag);
  link.sendClip(clipOf(flag, sampleMp4()));
  await delivered();
  const feed = await watchFeed(centre.invitation);
  await eventually(() => expect(feed.flags()).toHaveLength(1));
  const { id } = feed.flags()[0];
  const verdict = (verdict: string, seen: string | null = null) => ({ verdict, flags: [{ id, seen }] });
  return { centre, feed, id, verdict, proctor: await signedIn(centre.invitation) };
}

describe('signing in', () => {
  it("is needed for every route, and opens only one's own sitting", async () => {
    const { centre, id, verdict, proctor } = await centreWithFlag();
    for (const path of ['/api/session', '/api/events', `/api/clips/${id}`]) {
      expect((await proctor.get(path, { cookie: '' })).status).toBe(401);
    }
    expect((await proctor.call('POST', '/api/verdicts', verdict('confirmed'), { cookie: '' })).status).toBe(401);
    const stranger = await signedIn(centre.hub.inviteProctor(centre.hub.createSitting({ title: 'Law' }).id));
    expect((await stranger.get(`/api/clips/${id}`)).status).toBe(404);
    expect((await stranger.call('POST', '/api/verdicts', verdict('confirmed'))).status).toBe(404);
  });

  it('sets a cookie that scripts and other sites cannot use, and stores no secret', async () => {
    const { invitation, directory } = await openCentre();
    const { setCookie } = await signedIn(invitation);
    expect(setCookie).toMatch(/HttpOnly; SameSite=Strict/);
    const files = readdirSync(directory).filter((name) => name.startsWith('hub.sqlite'));
    const stored = files.map((name) => readFileSync(join(directory, name), 'latin1')).join();
    expect(stored).toContain(invitation.mqtt.username);
    for (const secret of [invitation.link.split('#')[1], invitation.mqtt.password, setCookie.split(/[=;]/)[1]]) {
      expect(stored).not.toContain(secret);
    }
    for (const name of [...files, 'ca-key.pem']) expect(statSync(join(directory, name)).mode & 0o077).toBe(0);
  });

  it('ends with signing out or expiry, for open streams too', async () => {
    const { invitation } = await openCentre();
    const [leaver, stayer] = [await signedIn(invitation), await signedIn(invitation)];
    const streams = [await leaver.get('/api/events'), await stayer.get('/api/events')];
    expect((await leaver.call('DELETE', '/api/session')).status).toBe(204);
    await streams[0].text();
    expect([(await leaver.get('/api/session')).status, (await stayer.get('/api/session')).status]).toEqual([401, 204]);
    const clock = vi.spyOn(Date, 'now').mockReturnValue(invitation.expires.getTime());
    onTestFinished(() => clock.mockRestore());
    await streams[1].text();
    expect((await stayer.get('/api/session')).status).toBe(401);
    expect((await signedIn(invitation)).setCookie).toBe('');
  });

  it('is refused after ten failures', async () => {
    const { call } = await signedIn((await openCentre()).invitation);
    const statuses = [];
    for (let tries = 0; tries < 11; tries++) statuses.push((await call('POST', '/api/session', { token: 'x' })).status);
    expect(statuses).toEqual([...Array(10).fill(401), 429]);
  });

  it('is over HTTPS with a Secure cookie unless the hub is known to be on loopback', async () => {
    expect(['127.0.0.1', '::1', 'localhost'].every(isLoopback)).toBe(true);
    expect(['0.0.0.0', '::', '10.0.0.1', '127.example.org'].some(isLoopback)).toBe(false);
    // This short form still binds to loopback, but the hub does not take it on trust.
    const { hub, invitation } = await openCentre({ host: '127.1', publicName: '127.0.0.1' });
    const options = { method: 'POST', ca: readFileSync(hub.caFile), headers: { origin: hub.urls.proctors } };
    const sent = request(`${hub.urls.proctors}/api/session`, options);
    const [response] = await once(sent.end(JSON.stringify({ token: invitation.link.split('#')[1] })), 'response');
    expect(response.headers['set-cookie'][0]).toMatch(/^__Host-.*; Secure/);
  });
});

describe('verdicts', () => {
  it('reach other proctors, count once, overrule nobody unknowingly, and outlast a restart', async () => {
    const { centre, feed, verdict, proctor } = await centreWithFlag();
    const give = async (body: unknown) => (await proctor.call('POST', '/api/verdicts', body)).status;
    const { revision } = feed.flags()[0];
    expect([await give(verdict('confirmed')), await give(verdict('confirmed'))]).toEqual([200, 200]);
    await eventually(() => expect(feed.flags()[0].verdict).toBe('confirmed'));
    expect(await give(verdict('dismissed'))).toBe(409);
    expect(await give(verdict('cannot-tell', 'confirmed'))).toBe(200);
    await centre.restart();
    const later = await watchFeed(centre.invitation);
    await eventually(() => expect(later.flags()).toMatchObject([{ verdict: 'cannot-tell', revision: revision + 2 }]));
    expect((await proctor.get('/api/session')).status).toBe(204);
  });

  it('are refused from another origin, malformed, oversized, or confirming a camera fault', async () => {
    const { verdict, proctor } = await centreWithFlag({ kind: 'camera-fault', priority: 'high' });
    const give = async (body: unknown, headers = {}) =>
      (await proctor.call('POST', '/api/verdicts', body, headers)).status;
    expect(await give(verdict('dismissed'), { origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(await give(verdict('guilty'))).toBe(400);
    expect(await give(verdict('confirmed'))).toBe(422);
    expect(await give(verdict('dismissed'))).toBe(200);
    expect(await give('x'.repeat(70_000))).toBe(413);
  });
});

it('serves a clip whole and by range, uncached and under a strict policy', async () => {
  const { id, proctor } = await centreWithFlag();
  const response = await proctor.get(`/api/clips/${id}`);
  expect(response.headers.get('cache-control')).toBe('no-store');
  expect(response.headers.get('content-security-policy')).toMatch(/^default-src 'none'(?!.*unsafe)/);
  const whole = Buffer.from(await response.arrayBuffer());
  const ranges = { '10-19': [10, 20], '100-': [100], '-5': [-5], '5-99999999': [5] };
  for (const [range, bounds] of Object.entries(ranges)) {
    const part = await proctor.get(`/api/clips/${id}`, { range: `bytes=${range}` });
    expect([part.status, Buffer.from(await part.arrayBuffer())]).toEqual([206, whole.subarray(...bounds)]);
  }
  expect((await proctor.get(`/api/clips/${id}`, { range: `bytes=${whole.length}-` })).status).toBe(416);
});
