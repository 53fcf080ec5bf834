import type { Hub } from '../../hub/api.ts';
import type { HidingMode } from '../../protocol/rules.ts';
import type { ExamSite } from '../../rehearsal/exam-site.ts';
import { looks } from '../../rehearsal/looks.ts';
import { drawPhoto } from '../../rehearsal/photo.ts';
import type { DemoSeat } from './seats.ts';

const SITTING_MINUTES = 120;
/** On the roster and nowhere to be seen, for trying late arrivals and no-shows. */
const ABSENTEES = [
  { studentId: '20270654', name: 'Dmitri Muster' },
  { studentId: '20270971', name: 'Esi Template' },
];

/** Does what staff would have done by the start: the plan, the roster, the seats, and opening the boxes. */
export async function openSitting(
  hub: Hub,
  seats: readonly DemoSeat[],
  { url, quizPassword }: ExamSite,
  hiding: HidingMode,
): Promise<string> {
  const startsAt = 60 * Math.floor(Date.now() / 60_000);
  const { id: sitting } = hub.createSitting({
    ...{ title: 'Statistics 101 (demo)', room: 'Demo room', startsAt, endsAt: startsAt + 60 * SITTING_MINUTES },
    ...{ site: { url }, quizPassword, materials: ['calculator'], hiding },
  });
  const listed = seats.map(async ({ person, arrival }) => ({
    ...person,
    photos: typeof arrival === 'object' ? [await drawPhoto(looks[arrival.look])] : [],
  }));
  await hub.addCandidates(sitting, [...(await Promise.all(listed)), ...ABSENTEES]);
  for (const { seat, person, arrival } of seats) {
    const candidate = hub.records.candidates.byStudentId(person.studentId)?.id ?? '';
    if (arrival !== 'awaited') hub.accommodate(sitting, { candidate, seat });
    if (arrival !== 'seated') continue;
    hub.seatCandidate({ sitting, seat, candidate: person });
    // A drawn candidate has no fingers to open the exam with.
    hub.beginExam(seat);
  }
  const open = seats.filter(({ arrival }) => arrival !== 'seated').map(({ seat }) => seat);
  await hub.openCheckIn({ sitting, seats: open });
  return sitting;
}

/** Tells of each attempt that begins at a seat or moves to one from now on. Returns a way to stop. */
export function followArrivals(hub: Hub, tell: (seat: string, pseudonym: string) => void): () => void {
  let before = hub.attempts();
  const timer = setInterval(() => {
    const now = hub.attempts();
    for (const { id, seat, pseudonym } of now) {
      if (!before.some((was) => was.id === id && was.seat === seat)) tell(seat, pseudonym);
    }
    before = now;
  }, 500);
  return () => clearInterval(timer);
}
