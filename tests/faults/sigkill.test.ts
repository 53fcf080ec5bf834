import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { withRecords } from '../../hub/init.ts';
import type { FeedFlag } from '../../protocol/feed-messages.ts';
import { Outbox } from '../../protocol/outbox.ts';
import { Dice } from '../../rehearsal/chance.ts';
import { openDesk } from '../support/proctor-desk.ts';
import { PATIENCE_MS, until } from '../support/waiting.ts';
import { openChain } from './chain.ts';
import { planFaults } from './plan.ts';
import { serialOf } from './seat.ts';

type Chain = Awaited<ReturnType<typeof openChain>>;

const SEED = Number(process.env.INVIGIL_FAULT_SEED ?? 1);
/** The most flags that may await a verdict. It bounds the work, however long a restart takes. */
const WINDOW = 6;
const BY_HAND_EVERY = 6;

const TRIALS = [
  {
    name: '100 kills and 20 cuts, with Mosquitto',
    withRelay: true,
    faults: { seat: 35, hub: 25, broker: 40, 'seat-link': 8, uplink: 8, 'proctor-link': 4 },
  },
  {
    name: "6 kills and 8 cuts, with the hub's own broker",
    withRelay: false,
    faults: { hub: 6, 'seat-link': 2, 'proctor-link': 6 },
  },
];

/** Keeps flags and verdicts flowing while the faults strike, then lets the seat and the proctor finish. */
async function workThrough(chain: Chain, plan: ReturnType<typeof planFaults>) {
  const { seat, proctor, moments } = chain;
  const unreviewed = () => {
    const reviewed = new Set([...proctor.verdicts.keys()].map((id) => serialOf(proctor.flags.get(id) as FeedFlag)));
    return [...seat.accepted.raised].filter((serial) => !reviewed.has(serial));
  };
  const working = setInterval(() => seat.isIdle() && unreviewed().length < WINDOW && seat.raise(), 40);
  onTestFinished(() => clearInterval(working));
  for (const [index, { fault, moment, afterMs, way }] of plan.entries()) {
    await once(moments, moment, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {
      const log = chain.hub().output.stderr;
      throw new Error(`Work stopped before fault ${index}, with flags ${unreviewed()} unreviewed. ${log}`);
    });
    if (index % BY_HAND_EVERY === 0) proctor.flagByHand(chain.attempt.pseudonym);
    await sleep(afterMs);
    await chain.strike(fault, way);
  }
  clearInterval(working);
  const outbox = new Outbox(join(chain.seatFolder, 'outbox.sqlite'));
  onTestFinished(() => outbox.close());
  await until(() => seat.isIdle() && outbox.size === 0);
}

const byId = (flags: Iterable<Pick<FeedFlag, 'id' | 'end' | 'verdict' | 'thresholds'>>) =>
  [...flags]
    .map((flag) => ({ id: flag.id, serial: serialOf(flag), ended: flag.end !== null, verdict: flag.verdict }))
    .sort((a, b) => a.id.localeCompare(b.id));

/** The hub's cases, once its feed shows the same to the proctor who was there and to one who comes later. */
function settledCases(chain: Chain) {
  return withRecords(chain.hubFolder, async ({ flags, cases, audit, database }) => {
    const stored = () => flags.inSitting(chain.attempt.sitting);
    const agreesWithHub = (seen: () => Iterable<FeedFlag>) =>
      vi.waitFor(
        () => {
          const atHub = stored().map(({ id, reported, standing }) => ({ ...reported, id, verdict: standing.verdict }));
          expect(chain.proctor.awaited.size).toBe(0);
          expect(byId(seen())).toEqual(byId(atHub));
        },
        { timeout: PATIENCE_MS, interval: 500 },
      );
    await agreesWithHub(() => chain.proctor.flags.values());
    // The broker has acknowledged every flag, and now forgets them all.
    await chain.strike('broker');
    await chain.hub().listening;
    await agreesWithHub((await openDesk(chain.access, chain.login)).flags);
    expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
    expect(audit.verify()).toMatchObject({ intact: true });
    return stored().map((flag) => ({
      ...flag,
      timeline: cases.timeline(flag.id),
      audit: audit.about('subject', flag.id),
    }));
  });
}

for (const { name, withRelay, faults } of TRIALS) {
  it(`keeps each accepted flag and verdict once through ${name}, seed ${SEED}`, async ({ annotate }) => {
    const chain = await openChain({ withRelay });
    const { seat, proctor } = chain;
    const plan = planFaults(faults, new Dice(SEED));
    await workThrough(chain, plan);
    const cases = await settledCases(chain);

    expect([...seat.refusals, ...proctor.tally.refusals]).toEqual([]);
    const fromSeat = cases.filter(({ reported }) => reported.kind !== 'manual');
    const serials = (isIt: (flag: (typeof cases)[number]) => unknown) =>
      fromSeat.filter(isIt).map(({ reported }) => serialOf(reported));
    const stored = {
      raised: serials(() => true),
      ended: serials(({ reported }) => reported.end !== null),
      clip: serials(({ plainClip }) => plainClip),
    };
    for (const stage of ['raised', 'ended', 'clip'] as const) {
      const lost = [...seat.accepted[stage]].filter((serial) => !stored[stage].includes(serial));
      expect(lost, `lost: ${stage}`).toEqual([]);
    }
    // A flag whose seat died before it could say "accepted" may be there or not, but not twice.
    expect(new Set(stored.raised).size, 'flags, without their doubles').toBe(fromSeat.length);
    expect(cases.length - fromSeat.length, 'flags by hand').toBe(proctor.tally.byHand);
    for (const { id, standing, timeline, audit } of fromSeat) {
      const given = proctor.verdicts.get(id) ?? [];
      expect(standing.verdict, 'the last verdict').toBe(given.at(-1));
      expect(timeline.filter(({ event }) => event === 'flagged')).toHaveLength(1);
      expect(timeline.filter(({ event }) => event === 'verdict').map(({ detail }) => detail)).toEqual(given);
      expect(audit.filter(({ event }) => event === 'verdict-given').map(({ note }) => note)).toEqual(given);
    }

    // The faults met real work.
    expect(seat.accepted.raised.size).toBeGreaterThan(plan.length / 3);
    expect(proctor.tally.repeats).toBeGreaterThan(0);
    const verdicts = [...proctor.verdicts.values()].flat().length;
    await annotate(
      `${seat.accepted.raised.size} flags, ${seat.accepted.clip.size} clips, ${verdicts} verdicts, ` +
        `${proctor.tally.byHand} flags by hand, ${proctor.tally.repeats} repeated requests`,
    );
  }, 1_800_000);
}
