import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Attempt, type Seat } from '../../../agent/attempt.ts';
import { traceOf } from '../../../agent/clips/gaze-trace.ts';
import { ExamDesk } from '../../../agent/exam/exam-desk.ts';
import { standingOf, timesOf } from '../../../agent/exam/standing.ts';
import { type Amendment, amended } from '../../../agent/link/amendments.ts';
import { Orders } from '../../../agent/link/orders.ts';
import { type ExamStanding, examPlanSchema } from '../../../protocol/exam.ts';
import { gazeTraceSchema } from '../../../protocol/gaze-trace.ts';
import { rulesSchema } from '../../../protocol/rules.ts';
import type { Assignment } from '../../../protocol/seat-messages.ts';
import { scratchFolder } from '../../support/scratch.ts';

const clock = vi.hoisted(() => ({ now: 0 }));
vi.mock('../../../agent/capture/live.ts', () => ({ liveClock: () => clock.now }));

const camera = vi.hoisted(() => ({ fail: (_explanation: string) => {} }));
vi.mock('../../../agent/supervisor.ts', () => ({
  Supervisor: class {
    constructor({ onLoss }: { onLoss: typeof camera.fail }) {
      camera.fail = onLoss;
    }
    assign() {}
  },
}));

const key = `age1${'q'.repeat(58)}`;
const site = { url: 'http://localhost/', hosts: [] };
const exam = { ...standingOf('Test'), site, startsAt: 1000, endsAt: 4600, beginsBy: 1300, quizPassword: 'secret' };
const assignment: Assignment = {
  attempt: randomUUID(),
  rules: rulesSchema.parse({}),
  identity: 'rechecked',
  clipKey: key,
  exam,
};

function deskWith(changes: Partial<ExamStanding>, hubTime: number) {
  const link = { connected: true, hubTime, amendAssignment: vi.fn(), submit: vi.fn() };
  const attempt = {
    status: { state: 'monitoring' },
    step: 'ready',
    isStarting: false,
    setPaused: vi.fn(),
    setWaiting: vi.fn(),
  };
  const seat = { link, bookmarkFile: join(scratchFolder(), 'bookmark.json') };
  const start = () => new ExamDesk({ ...assignment, exam: { ...exam, ...changes } }, attempt, 'en', seat);
  return { link, attempt, start, desk: start() };
}

it('counts down from the start, runs on in a break and stands still in a pause of the room', () => {
  expect(timesOf(exam, 940)).toEqual({ secondsToStart: 60, secondsLeft: 3600 });
  expect(timesOf({ ...exam, pause: { kind: 'break', since: 1600 } }, 2000).secondsLeft).toBe(2600);
  expect(timesOf({ ...exam, pause: { kind: 'room', since: 1600 } }, 2000).secondsLeft).toBe(3000);
  expect(timesOf(standingOf(''), 2000)).toEqual({ secondsToStart: 0, secondsLeft: null });
});

it('opens the exam only from its start, and closes nothing when time is up', () => {
  const { desk, link } = deskWith({}, 940);
  expect([desk.view.quizPassword, desk.act({ type: 'open-exam' })]).toEqual([null, false]);
  link.hubTime = 9000;
  expect([desk.view.quizPassword, desk.view.secondsLeft, desk.act({ type: 'open-exam' })]).toEqual(['secret', 0, true]);
  expect(desk.act({ type: 'finish', attempt: randomUUID() })).toBe(false);
  expect(link.amendAssignment).not.toHaveBeenCalled();
});

it.each(['open-exam', 'site-seen'] as const)('begins the flags and gives the password on %s, for good', (type) => {
  const { desk, link, attempt, start } = deskWith({}, 1100);
  const stands = ({ view }: ExamDesk) => [view.monitoring, view.quizPassword, attempt.setWaiting.mock.lastCall];
  expect(stands(desk)).toEqual(['waiting', null, [true]]);
  for (const _ of [1, 2]) desk.act({ type });
  expect([stands(desk), stands(start())]).toEqual(Array(2).fill(['on', 'secret', [false]]));
  expect(link.submit.mock.calls).toMatchObject([['begin-exam', { attempt: assignment.attempt }]]);
});

it('begins the flags for one who never opens the exam, and at the start where it has no address', () => {
  const { desk, link, attempt } = deskWith({}, 1299);
  link.hubTime++;
  desk.follow();
  expect(attempt.setWaiting.mock.calls).toEqual([[true], [false]]);
  const plan = examPlanSchema.parse({ site, startsAt: 1000 });
  const early = standingOf('', plan, 400);
  const [late, siteless] = [standingOf('', plan, 2000), standingOf('', { ...plan, site: null }, 400)];
  expect([early, late, siteless, standingOf('')].map(({ beginsBy }) => beginsBy)).toEqual([1300, 2300, 1000, 0]);
});

it('says that a silent camera is starting for 20 s, and no longer once it has failed', () => {
  const { link } = deskWith({}, 2000);
  const seat = { clips: { idle() {} }, log() {}, changed() {}, isPageOpen: () => false } as unknown as Seat;
  const bookmarkFile = join(scratchFolder(), 'bookmark.json');
  const sitDown = () => new ExamDesk(assignment, new Attempt(assignment, seat), 'en', { link, bookmarkFile });
  const silent = sitDown();
  const states = [19, 1].map((seconds) => {
    clock.now += seconds;
    return silent.view.monitoring;
  });
  const failing = sitDown();
  camera.fail('It crashed.');
  expect([...states, failing.view.monitoring]).toEqual(['starting', 'off', 'off']);
});

it('lets a candidate end a pause only while the hub has been away for some time', () => {
  const { desk, link, attempt } = deskWith({ pause: { kind: 'break', since: 1600 } }, 2000);
  const resumeAfter = (seconds: number) => {
    clock.now += seconds;
    desk.follow();
    return [desk.act({ type: 'resume' }), desk.view.cover, attempt.setPaused.mock.lastCall];
  };
  expect(resumeAfter(100)).toEqual([false, 'break', [true]]);
  link.connected = false;
  expect(resumeAfter(10)).toEqual([false, 'break', [true]]);
  expect(resumeAfter(25)).toEqual([true, null, [false]]);
  link.connected = true;
  expect(resumeAfter(1)).toEqual([false, 'break', [true]]);
});

it('keeps the hub’s time through a restart, though its own clock is years out', () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'], now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const file = join(scratchFolder(), 'assignment.json');
  new Orders(file, []).hear({ hubKey: key, sentAt: 1_800_000_000, assignment });
  vi.advanceTimersByTime(90_000);
  const restarted = new Orders(file, []);
  expect([restarted.hubTime, restarted.hasHeardHub]).toEqual([1_800_000_090, false]);
  expect(restarted.current?.assignment?.exam).toEqual({ ...exam, quizPassword: null });
});

it('never lets an amendment hide the hub’s news, touch another attempt or undo a finish', () => {
  const kinds = fc.array(fc.constantFrom('withdraw-consent', 'raise-hand', 'finish-attempt'));
  const own = { ...assignment, identity: 'in-person', exam: { ...exam, handRaised: true } };
  const told = { ...assignment, exam: { ...exam, endsAt: 5200 } };
  const next = { ...told, attempt: randomUUID() };
  const holds = fc.property(kinds, (made) => {
    const amendments = made.map((kind) => ({ kind, amends: { assignment: own, savedMs: 0 } }) as Amendment);
    const identity = made.includes('withdraw-consent') ? 'in-person' : 'rechecked';
    const standing = { ...told, identity, exam: { ...told.exam, handRaised: made.includes('raise-hand') } };
    expect(amendments.reduce(amended, told)).toEqual(made.includes('finish-attempt') ? null : standing);
    expect(amendments.reduce(amended, next)).toBe(next);
  });
  fc.assert(holds, { seed: 1 });
});

it('traces the marker in eighths from the clip’s start, with gaps, and within the limit', () => {
  const frames = [{ t: 50, marker: null }, { t: 50.1, marker: { x: 0.5, y: -0.25 } }, { t: 50.2 }];
  expect(traceOf(frames)).toEqual([[0.1, 4, -2]]);
  const long = Array.from({ length: 600 }, (_, at) => ({ t: at / 10, marker: { x: 1.5, y: -0.5 } }));
  expect(gazeTraceSchema.safeParse(traceOf(long)).success).toBe(true);
});
