import { once } from 'node:events';
import { expect, it } from 'vitest';
import { maxFlagsPerAttempt } from '../../../hub/seats/intake.ts';
import { createSigningRequest } from '../../../provisioning/certificates.ts';
import {
  bytesIn,
  clipOf,
  connectMqtt,
  openCentre,
  openLink,
  sampleFlag,
  sampleMp4,
} from '../../support/test-centre.ts';
import { eventually } from '../../support/waiting.ts';

const now = () => Date.now() / 1000;
const offBy = (seconds: number) => () => ({ run: seconds, at: now() + seconds });

it("puts flags on the hub's clock, from a wrong clock and across restarts with the hub down", async () => {
  const centre = await openCentre();
  const { link, credentials, directory, attempt } = await centre.seat();
  await link.close();
  const raise = (opened: ReturnType<typeof openLink>, offset: number) => {
    const flag = sampleFlag({ start: now() + offset });
    opened.link.sendFlag(flag);
    return { id: flag.id, trueStart: flag.start - offset };
  };
  const ahead = openLink(credentials, directory, offBy(7200));
  await once(ahead.link, 'connection');
  const live = raise(ahead, 7200);
  await ahead.delivered();
  await centre.hub.close();
  const queued = raise(ahead, 7200);
  await ahead.link.close();

  // A flat clock battery, and no hub to ask.
  const reset = openLink(credentials, directory, offBy(-1e9));
  expect(await once(reset.link, 'assignment')).toMatchObject([{ attempt: attempt.id }]);
  const unmeasured = raise(reset, -1e9);
  await reset.link.close();
  await centre.restart();
  await openLink(credentials, directory, offBy(-500)).delivered();

  const { flags, cases } = centre.hub.records;
  for (const { id, trueStart } of [live, queued])
    expect(Math.abs((flags.fromSeat('A1', id)?.reported.start ?? 0) - trueStart)).toBeLessThan(10);
  const estimated = flags.fromSeat('A1', unmeasured.id);
  expect(estimated?.reported.start).toBeCloseTo(attempt.startedMs / 1000, 0);
  expect(cases.timeline(estimated?.id ?? '')[0].detail).toBe('time-estimated');
});

it('renews a certificate, and retires the old one once the new is used', async () => {
  const { link, credentials } = await (await openCentre()).seat();
  await eventually(() => expect(link.connected).toBe(true));
  expect(await link.ask('renew-certificate', { signingRequest: 'nonsense' })).toBeNull();
  const { key, signingRequest } = await createSigningRequest();
  const answer = await link.ask('renew-certificate', { signingRequest });
  link.useCertificate({ key, cert: answer?.cert ?? '' });
  await once(link, 'connection');
  await eventually(() => expect(link.connected).toBe(true));
  await expect(connectMqtt(credentials.url, { ...credentials, clientId: 'A1' })).rejects.toThrow(/Not authorized/);
});

it('keeps a submission sealed in the outbox until the hub has handled it', async () => {
  const centre = await openCentre();
  const { link, directory, delivered } = await centre.seat();
  await centre.hub.close();
  await link.submit('renew-certificate', { signingRequest: 'any' }, Buffer.from('FACE-CROP'));
  expect(bytesIn(directory).includes('FACE-CROP')).toBe(false);
  await centre.restart();
  const bodies: string[] = [];
  centre.hub.seats.exchange.answer('renew-certificate', (_request, body) => ({
    cert: String(bodies.push(String(body))),
  }));
  await delivered();
  expect(bodies).toEqual(['FACE-CROP']);
});

it('refuses flags past the limit, and with a full disk takes flags but leaves clips at the seat', async () => {
  const centre = await openCentre({ disk: { shedBelowBytes: Number.MAX_SAFE_INTEGER } });
  const { link, receipts, attempt } = await centre.seat();
  const { database, flags } = centre.hub.records;
  database.transaction(() => {
    for (let count = 2; count < maxFlagsPerAttempt; count++)
      flags.save(attempt.id, sampleFlag({ end: 1_800_000_001 }), 0);
  })();
  const flag = sampleFlag();
  link.sendFlag(flag);
  await link.sendClip(clipOf(flag, sampleMp4()));
  await eventually(() => expect(receipts).toHaveLength(1));
  for (const more of [sampleFlag(), sampleFlag()]) link.sendFlag(more);
  await eventually(() => expect(receipts.map(({ refused }) => refused)).toEqual([null, null, 'over-limit']));
  expect([link.pending, centre.hub.health().disk.level]).toEqual([1, 'full']);
});
