import { type ExamPlan, type ExamStanding, latestBeginning } from '../../protocol/exam.ts';
import type { ExamView } from '../../protocol/kiosk.ts';

/** For an attempt of which the hub has said nothing but the sitting's plan, or not even that. */
export function standingOf(title: string, plan?: ExamPlan, admittedAt = 0): ExamStanding {
  const { startsAt = null, endsAt = null, site = null, materials = [] } = plan ?? {};
  return {
    ...{ title, startsAt, endsAt, site, materials, beginsBy: latestBeginning({ startsAt, site }, admittedAt) },
    ...{ pause: null, quizPassword: null, messages: [], handRaised: false },
  };
}

/** `now` is on the hub's clock. Before the start the whole of the exam's time is left. */
export function timesOf(
  { startsAt, endsAt, pause }: ExamStanding,
  now: number,
): Pick<ExamView, 'secondsToStart' | 'secondsLeft'> {
  const countedFrom = Math.max(pause?.kind === 'room' ? pause.since : now, startsAt ?? 0);
  return {
    secondsToStart: Math.max(0, Math.ceil((startsAt ?? now) - now)),
    secondsLeft: endsAt === null ? null : Math.max(0, Math.ceil(endsAt - countedFrom)),
  };
}
