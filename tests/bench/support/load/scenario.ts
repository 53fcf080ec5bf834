import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { recheckRoundSeconds } from '../../../../hub/checkin/recheck-pace.ts';
import type { CentrePlan, openHub } from './hub-under-load.ts';
import type { openMosquitto } from './mosquitto-under-load.ts';
import { LIVE_FPS, ReplayedSeat } from './seat.ts';
import { meterUsage } from './usage.ts';

/** Seats' beats are spread over this many moments of each round. */
const SLICES = 100;
const PATIENCE_MS = 240_000;

export interface ScenarioPlan extends CentrePlan {
  seatsFolder: string;
  flagsASeatHour: number;
  /** From a flag's raising to its end and its clips. */
  flagMs: number;
}

function percentile(values: readonly number[], share: number): number {
  return Math.round(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]);
}

async function until(what: string, isDone: () => boolean): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !isDone(); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}`);
  }
}

const secondsSince = (startMs: number) => Number(((performance.now() - startMs) / 1000).toFixed(1));

/** A centre in full swing. Each method is one trial, and resolves to its figures. */
export async function startScenario(plan: ScenarioPlan, open: typeof openHub | typeof openMosquitto) {
  const flags = { raised: 0, doubled: 0, delaysMs: [] as number[], underWay: 0 };
  const byName = new Map<string, ReplayedSeat>();
  const centre = await open(plan, (seat) => {
    const raisedMs = byName.get(seat)?.unseenFlags.shift();
    if (raisedMs === undefined) flags.doubled++;
    else flags.delaysMs.push(performance.now() - raisedMs);
  });
  const seats: ReplayedSeat[] = [];
  let [slice, slicedMs] = [0, performance.now()];
  const sliceMs = 1000 / LIVE_FPS / SLICES;
  const beating = setInterval(() => {
    // A generator that falls a whole round behind skips it, as a camera would.
    const nowMs = performance.now();
    for (slicedMs = Math.max(slicedMs, nowMs - SLICES * sliceMs); slicedMs < nowMs; slicedMs += sliceMs)
      for (let at = slice++ % SLICES; at < seats.length; at += SLICES) seats[at].beat();
  }, sliceMs);
  for (const { credentials, isArrival } of centre.places) {
    const seat = new ReplayedSeat(credentials, join(plan.seatsFolder, credentials.seat), plan.recording);
    if (!isArrival) seat.joinMidway(recheckRoundSeconds(plan.seats - plan.arrivals, 1));
    byName.set(seat.name, seat);
    seats.push(seat);
    await nextTurn();
  }
  const seated = () => seats.filter(({ link }) => link.assignment);
  await until('all are monitored', () => centre.monitored() === plan.seats - plan.arrivals);

  /** All are raised at one moment. Sealing their re-checks takes the generator longer. */
  async function flag(those: ReplayedSeat[]): Promise<void> {
    flags.underWay++;
    flags.raised += those.length;
    const raised = those.map((seat) => ({ seat, flag: seat.raiseFlag() }));
    const ending = sleep(plan.flagMs);
    for (const { seat, flag } of raised) await seat.recheckFor(flag).then(() => nextTurn());
    await ending;
    for (const { seat, flag } of raised) await seat.endFlag(flag).then(() => nextTurn());
    flags.underWay--;
  }

  /** At random moments, so that some come together. */
  async function flagFor(ms: number): Promise<void> {
    const count = Math.round((plan.flagsASeatHour * seated().length * ms) / 3_600_000);
    const flagOne = () => {
      const present = seated();
      void flag([present[Math.floor(Math.random() * present.length)]]);
    };
    await Promise.all([sleep(ms), ...Array.from({ length: count }, () => sleep(Math.random() * ms).then(flagOne))]);
  }

  const allFlagsSeen = () => until('all flags are seen', () => seats.every((seat) => seat.unseenFlags.length === 0));
  const allDelivered = () =>
    until('the outboxes are empty', () => flags.underWay === 0 && seats.every(({ link }) => link.pending === 0));

  async function trial(work: () => Promise<object | undefined>) {
    const rechecksSent = () => seats.reduce((sum, seat) => sum + seat.rechecksSent, 0);
    const { proctors = [], consoleMs = [] } = centre;
    flags.delaysMs.length = consoleMs.length = 0;
    for (const proctor of proctors) proctor.takeFrames();
    const [usage, startMs, rechecksBefore] = [meterUsage(centre.pid()), performance.now(), rechecksSent()];
    const own = await work();
    const [used, seconds] = [usage(), secondsSince(startMs)];
    const frames = proctors.map((proctor) => proctor.takeFrames());
    await allFlagsSeen();
    return {
      ...used,
      flags: flags.delaysMs.length,
      'flag p50, ms': percentile(flags.delaysMs, 0.5),
      'flag p99, ms': percentile(flags.delaysMs, 0.99),
      're-checks': rechecksSent() - rechecksBefore,
      ...(proctors.length > 0 && {
        'frames out a second': Math.round(frames.reduce((sum, { count }) => sum + count, 0) / seconds),
        'longest frame gap, ms': Math.round(Math.max(...frames.map(({ longestGapMs }) => longestGapMs))),
        'slowest console, ms': percentile(consoleMs, 1),
      }),
      ...own,
    };
  }

  async function recover(cut: () => unknown) {
    const startMs = performance.now();
    await cut();
    await until('all are cut off', () => seats.some(({ link }) => !link.connected));
    await until('all are connected', () => seats.every(({ link }) => link.connected));
    const [connected, sinceMs] = [secondsSince(startMs), Date.now()];
    await until('all are monitored again', () => centre.monitored(sinceMs) === seated().length);
    return { 'connected, s': connected, 'monitored, s': secondsSince(startMs) };
  }

  return {
    steady: (ms: number) => trial(() => flagFor(ms).then(() => undefined)),
    /** The arrivals come evenly over that time. The drawn faces repeat, so the console has to admit them. */
    checkIns: (ms: number) =>
      trial(async () => {
        const waitsMs: number[] = [];
        const arrivals = centre.places.filter(({ isArrival }) => isArrival);
        const arrive = async ({ seat, person }, at: number) => {
          await sleep((at * ms) / arrivals.length);
          const startMs = performance.now();
          const { checkIn, step } = await byName.get(seat).checkIn(person.studentId);
          if (step === 'invigilator' || step === 'admitted') waitsMs.push(performance.now() - startMs);
          if (step === 'invigilator') await centre.admit(checkIn);
        };
        await Promise.all([flagFor(ms), ...arrivals.map(arrive)]);
        return {
          'check-ins answered': waitsMs.length,
          'check-in p50, ms': percentile(waitsMs, 0.5),
          'check-in p99, ms': percentile(waitsMs, 0.99),
        };
      }),
    reconnect: () => trial(() => recover(() => seats.map((seat) => seat.cutCable()))),
    crash: () => recover(centre.crash),
    storm: () =>
      trial(async () => {
        const startMs = performance.now();
        await flag(seated());
        await allDelivered();
        return { 'all delivered, s': secondsSince(startMs) };
      }),
    /** Waits for all that is on its way, and counts it. */
    async reckon() {
      await allDelivered();
      await allFlagsSeen();
      const clipsSeen = () => centre.proctors.reduce((sum, { clips }) => sum + clips.size, 0);
      if (centre.proctors) await until('proctors have all clips', () => clipsSeen() >= centre.stored().clips / 2);
      return {
        raised: flags.raised,
        doubled: flags.doubled,
        refused: seats.flatMap(({ refusals }) => refusals),
        faults: centre.faults(),
        ...(centre.proctors && { stored: centre.stored(), clipsSeen: clipsSeen() }),
      };
    },
    async close() {
      clearInterval(beating);
      await Promise.all(seats.map(({ link }) => link.close()));
      await centre.close();
    },
  };
}
