import { randomBytes, randomUUID } from 'node:crypto';
import { theHub, theSeat } from '../../../../hub/audit/events.ts';
import { dayMs } from '../../../../hub/cases/machine.ts';
import { newCheckIn } from '../../../../hub/checkin/check-in-store.ts';
import { subjectOf } from '../../../../hub/day/log-store.ts';
import { seeded } from '../../../../hub/identity/training/fit.ts';
import { initCentre, withRecords } from '../../../../hub/init.ts';
import type { Records } from '../../../../hub/records.ts';
import { reopenDays } from '../../../../protocol/cases.ts';
import { flagKinds } from '../../../../protocol/flag.ts';
import type { Attempt } from '../../../../protocol/staff.ts';
import { createSigningRequest } from '../../../../provisioning/certificates.ts';
import type { FaceCrop } from '../../../../vision/identity/crop.ts';
import { unit } from '../../../../vision/identity/embedding.ts';
import { repeatSittings } from './repeat.ts';

export const sizes = {
  small: { sittings: 20, seats: 20, candidates: 200, boxes: 30 },
  year: { sittings: 500, seats: 200, candidates: 20_000, boxes: 1000 },
};
export type Size = (typeof sizes)['small'];

export const passphrase = 'five unrelated words go here';
export const seatName = (at: number): string =>
  `${'ABCDEFGHJKLMNPQRSTUVWXYZ'[Math.floor(at / 20) % 24].repeat(1 + Math.floor(at / 480))}${(at % 20) + 1}`;

const hourMs = 3_600_000;
const meanFlags = 2;
/** Sittings. Those between are repeats of the first. The last cover the 30 days in which captures are kept. */
const [playedFirst, playedLast] = [8, 44];
/** Stands for every picture and clip. No route reads more than a few, so their size matters only to a backup. */
const bytes = randomBytes(2048);
const quality = { score: 0.9, problem: null };
const syllables = 'a be ca dé fi go ha ji ko lu ma ne o pa ri sa tu va wi yo zé'.split(' ');
const subjects = ['Statistics', 'Contract Law', 'Organic Chemistry', 'Microeconomics', 'Anatomy', 'Linear Algebra'];
const realNow = Date.now;

/** Plays a year of sittings into the stores, with the clock set back. The last sitting is still under way. */
class Year {
  readonly #records: Records;
  readonly #size: Size;
  readonly #random: () => number;
  readonly #people: { studentId: string; name: string; group: string }[];
  nowMs = realNow() - 366 * dayMs;

  constructor(records: Records, size: Size, seed: number) {
    [this.#records, this.#size, this.#random] = [records, size, seeded(seed)];
    const word = (): string =>
      Array.from({ length: 3 }, () => this.#pick(syllables))
        .join('')
        .replace(/^./, (first) => first.toUpperCase());
    this.#people = Array.from({ length: size.candidates }, (_, at) => ({
      studentId: String(20_000_000 + 37 * at + (seed % 37)),
      name: `${word()} ${word()}`,
      group: this.#pick(['North', 'South', 'East', 'West']),
    }));
  }

  play(): void {
    const { candidates, faceStore } = this.#records;
    const { sittings } = this.#size;
    for (const { group, ...person } of this.#people) {
      const photo = { embedding: this.#embedding(), quality, source: 'import', group } as const;
      faceStore.add(candidates.save(person).id, photo, bytes as FaceCrop);
    }
    const gapMs = (365 * dayMs) / sittings;
    const times = Math.max(0, Math.floor((sittings - playedLast) / playedFirst) - 1);
    for (let at = 1; at <= sittings; at++) {
      const isLive = at === sittings;
      this.nowMs = realNow() - (isLive ? 600_000 : gapMs * (sittings - at));
      this.#catchUp();
      this.#sit(at, isLive);
      if (at !== playedFirst || times === 0) continue;
      this.nowMs += (reopenDays + 1) * dayMs;
      this.#catchUp();
      repeatSittings(this.#records, { times, everyMs: playedFirst * gapMs, nowMs: this.nowMs }, (ms) => {
        this.nowMs = ms;
      });
      at += times * playedFirst;
    }
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.#random() * items.length)];
  }

  #embedding(): Float32Array {
    return unit(Float32Array.from({ length: 128 }, () => this.#random() - 0.5));
  }

  #catchUp(): void {
    const due = 'SELECT 1 FROM cases WHERE due_ms <= ?';
    while (this.#records.database.prepare(due).get(Date.now())) this.#records.cases.sweep();
  }

  #sit(number: number, isLive: boolean): void {
    const { sittings, rosters, invitations, audit, log } = this.#records;
    const [title, startsAt] = [`${this.#pick(subjects)} ${100 + number}`, Math.floor(this.nowMs / 1000)];
    const { id: sitting } = sittings.create({ title, room: 'Main hall', startsAt, endsAt: startsAt + 7200 });
    audit.record('officer', 'sitting-created', { subject: sitting, note: `${title} (avatar)` });
    const listed = new Set<number>();
    while (listed.size < this.#size.seats * 1.05) listed.add(Math.floor(this.#random() * this.#people.length));
    rosters.add(
      sitting,
      [...listed].map((at) => this.#people[at]),
    );
    const proctor = `Desk ${1 + (number % 8)}`;
    const { id: invitation } = invitations.invite([sitting], proctor, 12);
    audit.record('officer', 'proctor-invited', { subject: invitation, note: proctor });
    const attempts = rosters.idsIn(sitting).flatMap((candidate, at) => {
      if (at < this.#size.seats) return this.#admit({ sitting, candidate, seat: seatName(at) });
      if (!isLive) log.add('invigilator', 'no-show', { sitting, candidate });
      return [];
    });
    log.add('invigilator', 'message', { sitting }, { text: 'Question 3 should read “median”.' });
    for (const attempt of attempts) {
      this.nowMs += 500_000 / attempts.length;
      log.add(theSeat(attempt.seat), 'exam-begun', subjectOf(attempt));
      while (this.#random() < meanFlags / (meanFlags + 1)) this.#flag(attempt, invitation, isLive);
      if (this.#random() < 0.1) log.add('invigilator', 'break', subjectOf(attempt), { untilMs: Date.now() + 240_000 });
      if (this.#random() < 0.02) log.add('invigilator', 'incident', subjectOf(attempt), { text: 'The mouse failed.' });
    }
    if (isLive) return;
    this.nowMs += 2 * hourMs;
    for (const { id, seat, candidate } of attempts) {
      sittings.finish(id);
      audit.record(theSeat(seat), 'attempt-finished', { subject: id, candidate });
    }
  }

  #admit(seating: Pick<Attempt, 'sitting' | 'seat' | 'candidate'>): Attempt {
    const { sittings, rosters, checkIns, captures, audit } = this.#records;
    const { sitting, seat, candidate } = seating;
    rosters.arrange(sitting, candidate, { seat, extraMinutes: this.#random() < 0.05 ? 30 : 0 });
    const attempt = sittings.seat(seating);
    const begun = newCheckIn(attempt.id, { sitting, seat, desk: 'seat' }, { choice: 'agreed', noticeVersion: 1 });
    checkIns.save(begun, { step: 'admitted', candidate, identifiedBy: 'card', watch: 'rechecked' });
    // Retention would have taken any older.
    if (this.nowMs > realNow() - 30 * dayMs) {
      const face = { crop: bytes, quality, embedding: this.#embedding(), embedder: 'built-in' };
      captures.add({ candidate, checkIn: attempt.id, role: 'check-in' }, face);
    }
    const about = { subject: attempt.id, candidate };
    audit.record(theSeat(seat), 'consent-recorded', { ...about, note: 'agreed (notice 1)' });
    audit.record(theHub, 'checked-in', { ...about, note: `Seat ${seat}; face match (0.81)` });
    return attempt;
  }

  /** Proctors dismiss most. One referred case in five is never decided, so the year ends with a backlog. */
  #flag(attempt: Attempt, invitation: string, isLive: boolean): void {
    const { cases, flags, rechecks } = this.#records;
    const [seatId, start, kind] = [randomUUID(), this.nowMs / 1000, this.#pick(flagKinds.slice(0, -1))];
    const reason = 'Looked off the screen to their left for 6 s';
    const flag = { id: seatId, group: seatId, kind, start, end: start + 6, reason, priority: 'medium' } as const;
    cases.report(attempt, { ...flag, thresholds: { minSeconds: 2 }, models: {} }, { seconds: 0, estimated: false });
    const check = { id: seatId, attempt: attempt.id, atMs: Date.now(), cause: 'flag' } as const;
    rechecks.add({ ...check, result: 'match', score: 0.8, flags: [seatId], digests: [], proxyFlag: null });
    const stored = flags.fromSeat(attempt.seat, seatId);
    if (!stored) throw new Error('A flag was not stored');
    if (this.nowMs > realNow() - 14 * dayMs)
      for (const mode of ['avatar', 'plain'] as const) cases.attachClip(stored, { mode, start, end: start + 6 }, bytes);
    if (isLive && this.#random() < 0.3) return;
    const verdict = this.#random() < 0.9 ? 'dismissed' : this.#pick(['confirmed', 'cannot-tell'] as const);
    cases.giveVerdict({ invitation, sitting: attempt.sitting }, { verdict, flags: [{ id: stored.id, seen: null }] });
    if (verdict === 'dismissed' || isLive || this.#random() < 0.2) return;
    const decision = this.#random() < 0.2 ? 'upheld' : 'cleared';
    cases.act('officer', stored.id, { type: 'decided', decision }, 'The plain clip leaves no doubt.');
  }
}

/** Creates a centre of that size through the hub's own stores, and returns its recovery key. */
export async function fillCentre(directory: string, size: Size, seed: number): Promise<string> {
  const { recoveryKey } = await initCentre({ directory, host: '127.0.0.1', admin: 'first-admin' });
  await withRecords(directory, async (records) => {
    const { database, accounts, boxes } = records;
    for (const pragma of ['synchronous = OFF', 'secure_delete = OFF', 'cache_size = -1000000', 'temp_store = MEMORY'])
      database.pragma(pragma);
    for (const role of ['invigilator', 'officer', 'admin'] as const)
      await accounts.add('first-admin', { name: role, role }, passphrase);
    await accounts.shareClipKey('admin', 'officer', { recoveryKey });
    const { signingRequest } = await createSigningRequest();

    const tokens = records.atomically(() =>
      Array.from({ length: size.boxes }, (_, at) => boxes.issueToken('admin', seatName(at))),
    );
    await Promise.all(tokens.map((token) => boxes.enrol(token, signingRequest)));
    const year = new Year(records, size, seed);
    Date.now = () => Math.round(year.nowMs);
    try {
      records.atomically(() => year.play());
    } finally {
      Date.now = realNow;
    }
  });
  return recoveryKey;
}
