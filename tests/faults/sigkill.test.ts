import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { withRecords } from '../../hub/init.ts';
import type { FeedFlag } from '../../protocol/feed-messages.ts';
import { Outbox } from '../../protocol/outbox.ts';
import { Dice } from '../../rehearsal/chance.ts';
import { prepareCentre, startHubProcess } from '../support/hub-process.ts';
import { openDesk } from '../support/proctor-desk.ts';
import { openRelay } from '../support/relay.ts';
import { eventually, PATIENCE_MS } from '../support/running-command.ts';
import { scratchFolder } from '../support/test-centre.ts';
import { layCable } from './cable.ts';
import { runProctor } from './proctor.ts';
import { runSeat, serialOf } from './seat.ts';

const SEED = Number(process.env.INVIGIL_FAULT_SEED ?? 1);
const FAULTS = { seat: 34, hub: 33, broker: 33, 'seat-link': 8, uplink: 8, 'proctor-link': 4 };
type Fault = keyof typeof FAULTS;

/**
 * A fault strikes within `SPREAD_MS` of a moment at which its victim has work in hand. Moments, unlike times, do not
 * drift into idle stretches on a slow machine.
 */
const MOMENTS: Record<Fault, string[]> = {
  seat: ['flag-ordered', 'receipt'],
  hub: ['receipt', 'flag-seen', 'request-sent'],
  broker: ['flag-seen', 'request-sent'],
  'seat-link': ['receipt'],
  uplink: ['flag-seen', 'request-sent'],
  'proctor-link': ['request-sent'],
};
const SPREAD_MS = 50;
/** How long a link loses bytes one way before it breaks: long enough to swallow a receipt or a reply. */
const LOSS_MS = 150;
/** The most flags that may await a verdict. It bounds the work, however long a restart takes. */
const WINDOW = 6;
const BY_HAND_EVERY = 10;

function planFaults(dice: Dice) {
  return Object.entries(FAULTS)
    .flatMap(([fault, count]) => Array<Fault>(count).fill(fault as Fault))
    .map((fault) => ({
      fault,
      place: dice.between(0, 1),
      moment: dice.pick(MOMENTS[fault]),
      // Squared, so that many fall within the few milliseconds of a commit.
      afterMs: SPREAD_MS * dice.between(0, 1) ** 2,
      way: dice.pick(['out', 'back'] as const),
    }))
    .sort((a, b) => a.place - b.place);
}

/** seat, cable, hub, cable, Mosquitto, cable, proctor. */
async function openChain() {
  const [hubFolder, seatFolder] = [scratchFolder(), scratchFolder()];
  const relay = await openRelay();
  const relayPort = Number(new URL(relay.url).port);
  const cables = {
    'seat-link': await layCable(),
    uplink: await layCable(relayPort),
    'proctor-link': await layCable(relayPort),
  };
  const { attempt, credentials, access } = await prepareCentre(hubFolder, async (hub) => {
    const sitting = hub.createSitting({ title: 'Faults' }).id;
    const uplink = { ...(await relay.addHub(hub.records.authority.centre)), url: cables.uplink.url };
    return {
      settings: { feed: { uplink } },
      attempt: hub.seatCandidate({ sitting, seat: 'A1' }),
      credentials: { ...(await hub.enrolSeat('A1')), url: cables['seat-link'].url },
      access: hub.inviteProctor(sitting),
    };
  });
  const login = { ...(await relay.addProctor(access)), url: cables['proctor-link'].url };
  const moments = new EventEmitter();
  const proctor = await runProctor(access, login, moments);
  const seat = runSeat({ credentials, directory: seatFolder }, moments);
  const startHub = () => {
    const started = startHubProcess(hubFolder);
    // A hub that fails to start shows in its exit status, and in the work stopping.
    started.port('Seats').then(cables['seat-link'].leadTo, () => {});
    return started;
  };
  let hub = startHub();
  const leadToRelay = (port: number | null) => {
    for (const cable of [cables.uplink, cables['proctor-link']]) cable.leadTo(port);
  };

  async function strike(fault: Fault, way: 'out' | 'back') {
    if (fault === 'seat') {
      await seat.kill();
      seat.restart();
    } else if (fault === 'hub') {
      cables['seat-link'].leadTo(null);
      expect(await hub.kill(), hub.output.stderr).toBeNull();
      hub = startHub();
    } else if (fault === 'broker') {
      leadToRelay(null);
      await relay.kill();
      await relay.start();
      leadToRelay(relayPort);
    } else {
      cables[fault].lose(way);
      await sleep(LOSS_MS);
      cables[fault].cut();
    }
  }

  const hubLog = () => hub.output.stderr;
  return { hubFolder, seatFolder, attempt, access, login, moments, proctor, seat, strike, hubLog };
}

const byId = (flags: Iterable<Pick<FeedFlag, 'id' | 'end' | 'verdict' | 'thresholds'>>) =>
  [...flags]
    .map((flag) => ({ id: flag.id, serial: serialOf(flag), ended: flag.end !== null, verdict: flag.verdict }))
    .sort((a, b) => a.id.localeCompare(b.id));

it(`keeps each accepted flag and verdict once through 100 kills and 20 cuts, seed ${SEED}`, async ({ annotate }) => {
  const { hubFolder, seatFolder, attempt, access, login, moments, proctor, seat, strike, hubLog } = await openChain();
  const unreviewed = () => {
    const reviewed = new Set([...proctor.verdicts.keys()].map((id) => serialOf(proctor.flags.get(id) as FeedFlag)));
    return [...seat.accepted.raised].filter((serial) => !reviewed.has(serial));
  };
  const working = setInterval(() => seat.isIdle() && unreviewed().length < WINDOW && seat.raise(), 40);
  onTestFinished(() => clearInterval(working));

  for (const [index, { fault, moment, afterMs, way }] of planFaults(new Dice(SEED)).entries()) {
    await once(moments, moment, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
      throw new Error(`Work stopped before fault ${index}, with flags ${unreviewed()} unreviewed. ${hubLog()}`);
    });
    if (index % BY_HAND_EVERY === 0) proctor.flagByHand(attempt.pseudonym);
    await sleep(afterMs);
    await strike(fault, way);
  }
  clearInterval(working);

  const outbox = new Outbox(join(seatFolder, 'outbox.sqlite'));
  onTestFinished(() => outbox.close());
  await eventually(() => seat.isIdle() && outbox.size === 0);
  const newcomer = await openDesk(access, login);
  const cases = await withRecords(hubFolder, async ({ flags, cases, audit, database }) => {
    const stored = () => flags.inSitting(attempt.sitting);
    const agree = () => {
      const atHub = byId(
        stored().map(({ id, reported, standing }) => ({ ...reported, id, verdict: standing.verdict })),
      );
      expect(proctor.awaited.size).toBe(0);
      expect(byId(proctor.flags.values())).toEqual(atHub);
      expect(byId(newcomer.flags())).toEqual(atHub);
    };
    await vi.waitFor(agree, { timeout: PATIENCE_MS, interval: 500 });
    expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
    expect(audit.verify()).toMatchObject({ intact: true });
    return stored().map((flag) => ({
      ...flag,
      timeline: cases.timeline(flag.id),
      audit: audit.about('subject', flag.id),
    }));
  });

  expect([...seat.refusals, ...proctor.tally.refusals]).toEqual([]);
  const fromSeat = cases.filter(({ reported }) => reported.kind !== 'manual');
  const serials = (flags: typeof cases) => flags.map(({ reported }) => serialOf(reported));
  const missing = (accepted: Set<number>, flags: typeof cases) =>
    [...accepted].filter((serial) => !serials(flags).includes(serial));
  // A flag whose seat died before it could say "accepted" may be there or not, but not twice.
  expect(new Set(serials(fromSeat)).size).toBe(fromSeat.length);
  expect(missing(seat.accepted.raised, fromSeat)).toEqual([]);
  expect(
    missing(
      seat.accepted.ended,
      fromSeat.filter(({ reported }) => reported.end !== null),
    ),
  ).toEqual([]);
  expect(
    missing(
      seat.accepted.clip,
      fromSeat.filter(({ plainClip }) => plainClip),
    ),
  ).toEqual([]);
  expect(cases.length - fromSeat.length).toBe(proctor.tally.byHand);
  for (const { id, standing, timeline, audit } of fromSeat) {
    const given = proctor.verdicts.get(id) ?? [];
    expect(standing.verdict).toBe(given.at(-1));
    expect(timeline.filter(({ event }) => event === 'flagged')).toHaveLength(1);
    expect(timeline.filter(({ event }) => event === 'verdict').map(({ detail }) => detail)).toEqual(given);
    expect(audit.filter(({ event }) => event === 'verdict-given').map(({ note }) => note)).toEqual(given);
  }

  // The faults met real work.
  expect(seat.accepted.raised.size).toBeGreaterThan(50);
  expect(proctor.tally.repeats).toBeGreaterThan(0);
  const verdicts = [...proctor.verdicts.values()].flat().length;
  await annotate(
    `${seat.accepted.raised.size} flags, ${seat.accepted.clip.size} clips, ${verdicts} verdicts, ` +
      `${proctor.tally.byHand} flags by hand, ${proctor.tally.repeats} repeated requests`,
  );
}, 1_800_000);
