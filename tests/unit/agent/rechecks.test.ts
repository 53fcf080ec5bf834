import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { type Answer, type Glimpse, type Recheck, RecheckPlan } from '../../../agent/rechecks/plan.ts';
import { Rechecks } from '../../../agent/rechecks/rechecks.ts';
import type { Sealed, SealedClip } from '../../../protocol/sealing.ts';
import { Dice } from '../../../rehearsal/chance.ts';

const MATCH: Answer = { result: 'match', proxyFlag: null };
const MISMATCH: Answer = { result: 'mismatch', proxyFlag: null };
const takenAt = (crop: Uint8Array) => Number(`${crop}`);

/** Two frames a second, with a crop each second that says when it was taken. */
function play(seconds: number, scene: (t: number) => Partial<Glimpse>, answer = (_: Recheck) => MATCH, seed = 1) {
  const dice = new Dice(seed);
  const plan = new RecheckPlan(() => dice.between(0, 1));
  const checks: Recheck[] = [];
  for (let t = 0; t < seconds; t += 0.5) {
    const crop = t % 1 === 0 ? Buffer.from(`${t}`) : undefined;
    for (const check of plan.step({ t, flags: [], faceFound: true, crop, ...scene(t) })) {
      checks.push(check);
      plan.hear(answer(check));
    }
  }
  return checks;
}

describe('the plan', () => {
  it("spaces random checks out at a busy hub's word, and no others", () => {
    const checks = play(
      3000,
      (t) => ({ faceFound: t < 1000 || t > 1002 }),
      () => ({ ...MATCH, roundSeconds: 250 }),
    );
    const gaps = checks.flatMap(({ cause, at }, index) => (cause === 'random' ? at - checks[index - 1].at : []));
    expect(gaps.length).toBeGreaterThan(8);
    expect(gaps.filter((gap) => gap < 185 || gap > 320)).toEqual([]);
    expect(checks.filter(({ cause }) => cause === 'return').map(({ at }) => at)).toEqual([2, 1005]);
  });

  it('makes another random check within 70 s of one that the hub put off', () => {
    const answer = ({ cause }: Recheck) => ({
      ...MATCH,
      roundSeconds: 250,
      result: cause === 'random' ? null : MATCH.result,
    });
    const times = play(900, () => ({}), answer)
      .slice(1)
      .map(({ at }) => at);
    expect(times.length).toBeGreaterThan(8);
    expect(times.slice(1).filter((at, index) => at - times[index] < 40 || at - times[index] > 72)).toEqual([]);
  });

  it('checks at once, and then about once a minute at no fixed interval', () => {
    const times = play(3600, () => ({})).map(({ at }) => at);
    expect(times[0]).toBe(2);
    expect(times.length).toBeGreaterThan(55);
    expect(times.length).toBeLessThan(72);
    expect(new Set(times.slice(1).map((at, index) => at - times[index])).size).toBeGreaterThan(15);
  });

  it('checks on a flag without waiting, and after an absence on new crops alone', () => {
    const raised = (id: string) => [{ id, end: null }];
    const checks = play(30, (t) =>
      t >= 10 && t < 15
        ? { faceFound: false, crop: undefined, flags: t === 12 ? raised('absent') : [] }
        : { flags: t === 15.5 ? raised('phone') : [] },
    );
    expect(checks.slice(1).map(({ cause, flags, at, crops }) => [cause, flags, at, crops.map(takenAt)])).toEqual([
      ['flag', ['absent'], 12, [7, 8, 9]],
      ['flag', ['phone'], 15.5, [15]],
      ['return', [], 17, [15, 16, 17]],
    ]);
  });

  it('has three mismatches within 85 s of a swap that nothing saw, and then stops hurrying', () => {
    fc.assert(
      fc.property(fc.integer({ min: 3, max: 300 }), fc.nat(), (swap, seed) => {
        const isStandIn = ({ crops }: Recheck) => crops.every((crop) => takenAt(crop) >= swap);
        const mismatches = play(
          swap + 200,
          () => ({}),
          (check) => (isStandIn(check) ? MISMATCH : MATCH),
          seed,
        ).filter(isStandIn);
        expect(mismatches[2].at - swap).toBeLessThan(85);
        expect(mismatches.length).toBeLessThan(12);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('tells the hub when no frame is good, and takes the first that is', () => {
    const checks = play(80, (t) => (t < 70 ? { crop: undefined } : {}));
    expect(checks.map(({ at, crops }) => [at, crops.length])).toEqual([
      [60, 0],
      [70, 1],
    ]);
  });
});

describe('a re-check’s clip', () => {
  afterEach(() => void vi.useRealTimers());

  function seat() {
    vi.useFakeTimers();
    const seen = { ids: [] as string[], seals: 0, sent: [] as SealedClip[] };
    const rechecks = new Rechecks(
      {
        submit: async (_, content) => void seen.ids.push(Reflect.get(content, 'recheck')),
        sendSealedClip: (clip) => seen.sent.push(clip),
      },
      { seal: async () => ({ start: seen.seals++, end: 9, sealed: new Uint8Array(5_000_000) as Sealed }) },
    );
    const evidence = { attempt: 'a', clipKey: 'key', plain: [{ t: 1, plainJpeg: Buffer.from('plain') }] };
    const send = () =>
      rechecks.send({ cause: 'random', flags: [], at: 1, crops: [Buffer.from('crop')] }, evidence, () => {});
    const hear = (index: number, proxyFlag: string | null) =>
      rechecks.hear({ recheck: seen.ids[index], ...MISMATCH, proxyFlag });
    return { seen, send, hear };
  }

  it('is never made for a prompt answer, and is sent only for a proxy case, once', async () => {
    const { seen, send, hear } = seat();
    send();
    send();
    expect(await hear(0, null)).toEqual({ clipSent: false });
    expect([await hear(1, 'flag'), await hear(1, 'flag')]).toEqual([{ clipSent: true }, { clipSent: true }]);
    await vi.runAllTimersAsync();
    expect([seen.seals, seen.sent.map(({ flagId }) => flagId)]).toEqual([1, ['flag']]);
  });

  it('is held sealed through an outage, within a bound', async () => {
    const { seen, send, hear } = seat();
    for (let minute = 0; minute < 10; minute++) {
      send();
      await vi.advanceTimersByTimeAsync(60_000);
    }
    expect([seen.seals, seen.sent]).toEqual([10, []]);
    expect([await hear(0, 'flag'), await hear(8, 'flag')]).toEqual([{ clipSent: false }, { clipSent: true }]);
    expect(seen.sent[0].start).toBe(8);
  });
});
