import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { staffApp } from '../../../hub/staff/app.ts';
import { requestTopic } from '../../../protocol/feed-messages.ts';
import type { SeatCredentials } from '../../../protocol/seat-messages.ts';
import { channelsFromSeat, channelsToSeat, seatTopic } from '../../../protocol/topics.ts';
import { sessionAs, staffClient } from '../../support/staff-client.ts';
import { closing, connectMqtt, openCentre, sampleFlag, travel, watchFeed } from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const staff = ['invigilator', 'officer', 'admin'];
const [officer, admin, organisers] = [['officer'], ['admin'], ['officer', 'admin']];
const supervisors = ['invigilator', 'officer'];
/** Written out apart from the hub's own rules. A route that is missing here fails the test. */
const rules: Record<string, string[] | 'anyone'> = {
  'GET /': 'anyone',
  'GET /assets/*': 'anyone',
  'POST /enrol': 'anyone',
  'POST /api/session': 'anyone',
  'DELETE /api/session': 'anyone',
  'GET /api/session': [...staff, 'newcomer'],
  'PUT /api/passphrase': [...staff, 'newcomer'],
  'GET /api/sittings': staff,
  'GET /api/sittings/:id': staff,
  'PUT /api/sittings/:id': organisers,
  'DELETE /api/sittings/:id': organisers,
  'POST /api/sittings/:id/seating': organisers,
  'GET /api/sittings/:id/readiness': staff,
  'POST /api/sittings/:id/readiness': staff,
  'GET /api/sittings/:id/room': supervisors,
  'POST /api/sittings/:id/pause': supervisors,
  'DELETE /api/sittings/:id/pause': supervisors,
  'POST /api/sittings/:id/messages': supervisors,
  'POST /api/sittings/:id/extra-time': supervisors,
  'POST /api/sittings/:id/time-lost': supervisors,
  'POST /api/sittings/:id/incidents': supervisors,
  'POST /api/sittings/:id/late-arrivals': supervisors,
  'POST /api/sittings/:id/no-shows': supervisors,
  'POST /api/sittings/:id/end': supervisors,
  'POST /api/seats/:seat/move': supervisors,
  'POST /api/seats/:seat/break': supervisors,
  'DELETE /api/seats/:seat/break': supervisors,
  'DELETE /api/calls/:id': supervisors,
  'POST /api/stand-ins/:id/check': supervisors,
  'GET /api/sittings/:id/reports/:kind': officer,
  'POST /api/sittings/:id/reports/:kind': officer,
  'POST /api/sittings/:id/roster-preview': organisers,
  'GET /api/cases/:id/context': officer,
  'POST /api/sittings': organisers,
  'POST /api/invitations': organisers,
  'DELETE /api/invitations/:id': organisers,
  'POST /api/seats': staff,
  'DELETE /api/seats/:seat': staff,
  'POST /api/seats/:seat/flag': supervisors,
  'GET /api/calls': supervisors,
  'POST /api/check-in/open': staff,
  'POST /api/check-in/close': staff,
  'GET /api/faces/:id': supervisors,
  'POST /api/check-ins/:id/name': supervisors,
  'POST /api/check-ins/:id/admit': supervisors,
  'POST /api/check-ins/:id/refer': supervisors,
  'DELETE /api/check-ins/:id': supervisors,
  'POST /api/sittings/:id/offline-code': supervisors,
  'GET /api/sittings/:id/roster': staff,
  'POST /api/sittings/:id/roster': organisers,
  'PUT /api/sittings/:id/accommodations': organisers,
  'GET /api/cohort': organisers,
  'POST /api/cohort/photos': organisers,
  'POST /api/cohort/removal': organisers,
  'POST /api/cohort/training': organisers,
  'POST /api/cohort/report': organisers,
  'GET /api/cases': officer,
  'GET /api/cases/:id': officer,
  'GET /api/cases/:id/hidden-clip': officer,
  'POST /api/cases/:id/plain-clip': officer,
  'POST /api/cases/:id/faces': officer,
  'POST /api/cases/:id/refer': officer,
  'POST /api/cases/:id/pack': officer,
  'POST /api/cases/:id/decision': officer,
  'POST /api/cases/:id/reopen': officer,
  'POST /api/cases/:id/hold': officer,
  'GET /api/candidates': officer,
  'POST /api/candidates/:id/export': officer,
  'DELETE /api/candidates/:id': officer,
  'GET /api/accounts': organisers,
  'POST /api/accounts': admin,
  'POST /api/accounts/:name/reset': admin,
  'DELETE /api/accounts/:name': admin,
  'POST /api/accounts/:name/clip-key': organisers,
  'GET /api/boxes': admin,
  'POST /api/boxes': admin,
  'DELETE /api/boxes/:seat': admin,
  'GET /api/audit': admin,
  'GET /api/audit/check': admin,
  'GET /api/retention': admin,
  'PUT /api/retention': admin,
};

describe('staff routes', () => {
  it('admit exactly the roles in the table, from the console alone, and do not exist for proctors', async () => {
    const [{ hub, invitation }, elsewhere] = [await openCentre(), await openCentre()];
    const { routes } = staffApp({ hub: () => hub, secure: false, pagesDirectory: '.', onFault() {} });
    const served = routes.filter(({ path }) => path !== '/*').map(({ method, path }) => `${method} ${path}`);
    expect(new Set(served)).toEqual(new Set(Object.keys(rules)));

    const cookies: Record<string, string> = {
      nobody: '',
      newcomer: sessionAs(hub, 'admin', 'newcomer', true).cookie(),
    };
    for (const role of ['invigilator', 'officer', 'admin'] as const) cookies[role] = sessionAs(hub, role).cookie();
    const holding = (secret: string) => cookies.admin.replace(/=.*/, `=${secret}`);
    cookies.proctor = holding(invitation.mqtt.password);
    cookies.otherCentre = holding(sessionAs(elsewhere.hub, 'admin').cookie().split('=')[1]);
    cookies.revoked = sessionAs(hub, 'admin', 'leaver').cookie();
    hub.records.accounts.disable('Test', 'leaver');

    const status = async (route: string, cookie: string, url = hub.urls.staff, origin = url) => {
      const [method, path] = route.split(' ');
      return (await fetch(url + path.replace(/:\w+/g, 'none'), { method, headers: { origin, cookie } })).status;
    };
    const guarded = Object.entries(rules).filter(([, rule]) => rule !== 'anyone');
    for (const [route, rule] of guarded) {
      const admitted = [];
      for (const [who, cookie] of Object.entries(cookies)) {
        const answer = await status(route, cookie);
        expect([200, 401, 403, 422], `${who} at ${route}`).toContain(answer);
        if (answer === 200 || answer === 422) admitted.push(who);
      }
      expect(new Set(admitted), route).toEqual(new Set(rule));
      expect([404, 405], route).toContain(await status(route, cookies[rule[0]], hub.urls.proctors));
      if (!route.startsWith('GET'))
        expect(await status(route, cookies[rule[0]], hub.urls.staff, hub.urls.proctors)).toBe(403);
    }
    travel(11 * 3_600_000);
    for (const [route, rule] of guarded) expect(await status(route, cookies[rule[0]]), `expired at ${route}`).toBe(401);
  });

  it('limit guesses, even in parallel, refuse large bodies and send a strict policy', async () => {
    const { hub } = await openCentre();
    const passphrase = await hub.records.accounts.add('Test', { name: 'admin', role: 'admin' });
    const signIn = (typed: string) =>
      staffClient(hub).raw('POST', '/api/session', { name: 'admin', passphrase: typed });
    const answers = await Promise.all(Array.from({ length: 8 }, () => signIn('wrong')));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(5).fill(422), ...Array(3).fill(429)]);
    expect((await signIn(passphrase)).status).toBe(429);
    expect((await signIn('x'.repeat(60_000))).status).toBe(413);
    expect(answers[0].headers.get('content-security-policy')).toMatch(/default-src 'none'.*script-src 'self';/);
  });
});

describe('topics', () => {
  const asSeat = ({ url, seat, ca, cert, key }: SeatCredentials, changes = {}) =>
    connectMqtt(url, { clientId: seat, ca, cert, key, ...changes });

  it("on the seats' broker are open only to their own seat, in their own direction", async () => {
    const [{ hub, invitation }, elsewhere] = [await openCentre(), await openCentre()];
    const own = await hub.enrolSeat('A1');
    const channels = [...channelsFromSeat, ...channelsToSeat];
    const topics = ['A1', 'B2'].flatMap((seat) => channels.map((channel) => seatTopic(seat, channel)));
    const [readable, writable] = [[] as string[], [] as string[]];
    const reader = await asSeat(own);
    for (const filter of [...topics, '#', '$SYS/#', seatTopic('+', 'assignment'), invitation.mqtt.topic]) {
      await reader.subscribeAsync(filter).then(
        () => readable.push(filter),
        () => {},
      );
    }
    for (const topic of topics) {
      const writer = await asSeat(own);
      await Promise.race([
        writer.publishAsync(topic, 'x', { qos: 1 }).then(
          () => writable.push(topic),
          () => {},
        ),
        closing(writer),
      ]);
    }
    expect(readable).toEqual(channelsToSeat.map((channel) => seatTopic('A1', channel)));
    expect(writable).toEqual(channelsFromSeat.map((channel) => seatTopic('A1', channel)));

    const { cert, key } = await elsewhere.hub.enrolSeat('A1');
    const { username, password } = invitation.mqtt;
    for (const changes of [
      { cert, key },
      { cert: undefined, key: undefined, username, password },
    ]) {
      await expect(asSeat(own, changes)).rejects.toThrow();
    }
    const revoked = await hub.enrolSeat('B2');
    const cut = closing(await asSeat(revoked));
    hub.revokeBox('B2');
    await cut;
    await expect(asSeat(revoked)).rejects.toThrow(/Not authorized/);
    const expiring = closing(await asSeat(own));
    travel(400 * 86_400_000);
    await expiring;
    await expect(asSeat(own)).rejects.toThrow(/Not authorized/);
  });

  it("on the proctors' broker are open only to a live invitation to that sitting", async () => {
    const [centre, elsewhere] = [await openCentre(), await openCentre()];
    const { hub, invitation } = centre;
    const law = hub.inviteProctor(hub.createSitting({ title: 'Law' }).id);
    const [ours, theirs] = [await watchFeed(invitation, '#'), await watchFeed(law, '#')];
    const seat = await centre.seat();
    seat.keepSending();
    seat.link.sendFlag(sampleFlag());
    await eventually(() => expect(ours.flags().length && ours.frames().length && theirs.wall()).toBeTruthy());
    expect(theirs.messages.filter(({ topic }) => !topic.startsWith(law.mqtt.topic.slice(0, -1)))).toEqual([]);
    const requests = requestTopic(hub.records.authority.centre, centre.sitting.id);
    const feedTopics = [...new Set(ours.messages.map(({ topic }) => topic))];
    for (const filter of [...feedTopics, requests, elsewhere.invitation.mqtt.topic, '$SYS/#', 'invigil/v1/seats/#']) {
      await expect(theirs.client.subscribeAsync(filter), filter).rejects.toThrow();
    }
    for (const [who, topic] of [...feedTopics.map((topic) => [invitation, topic] as const), [law, requests] as const]) {
      const { client } = await watchFeed(who);
      client.publish(topic, '{}');
      await closing(client);
    }
    const { url, caFile } = invitation.mqtt;
    const { username, password } = elsewhere.invitation.mqtt;
    for (const options of [{}, { username, password }, { cert: seat.credentials.cert, key: seat.credentials.key }]) {
      await expect(connectMqtt(url, { ca: readFileSync(caFile), ...options })).rejects.toThrow(/Not authorized/);
    }
    for (const [ended, feed, end] of [
      [law, theirs, () => hub.revokeInvitation(law.id)],
      [invitation, ours, () => travel(13 * 3_600_000)],
    ] as const) {
      const cut = closing(feed.client);
      end();
      await cut;
      await expect(watchFeed(ended)).rejects.toThrow(/Not authorized/);
    }
  });
});
