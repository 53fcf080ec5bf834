import type { Sitting } from '../../protocol/staff.ts';
import type { CheckInRoom, RosterView, SittingProgress } from '../../protocol/staff-checkin.ts';
import type { Records } from '../records.ts';
import { unfinishedSteps } from './check-in-store.ts';

/** A screenful. Whoever wants another candidate types more of the name. */
const foundAtMost = 100;

const searchable = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();

function progressOf({ sittings, rosters }: Records, sitting: Sitting, onFile: ReadonlySet<string>): SittingProgress {
  const listed = rosters.idsIn(sitting.id);
  const admitted = new Set(sittings.attemptsIn(sitting.id).map(({ candidate }) => candidate)).size;
  return { ...sitting, listed: listed.length, withPhoto: listed.filter((id) => onFile.has(id)).length, admitted };
}

export function checkInRoom(records: Records): CheckInRoom {
  const { sittings, openBoxes, boxes, faceStore, checkIns } = records;
  const [open, onFile] = [openBoxes.all(), new Set(faceStore.people())];
  const states = new Map<string, CheckInRoom['open'][number]['state']>();
  for (const { seat, hold } of checkIns.inSteps(unfinishedSteps))
    states.set(seat, hold ? 'needs-invigilator' : 'checking-in');
  for (const { seat } of sittings.attemptsUnderWay()) states.set(seat, 'taken');
  return {
    sittings: sittings.all().map((sitting) => progressOf(records, sitting, onFile)),
    open: open.map((box) => ({ ...box, state: states.get(box.seat) ?? 'free' })),
    closedSeats: boxes
      .all()
      .flatMap(({ seat, revoked }) => (revoked || open.some((box) => box.seat === seat) ? [] : seat)),
  };
}

export function rosterView(records: Records, id: string, search: string): RosterView {
  const { sittings, rosters, faceStore } = records;
  const [wanted, onFile] = [searchable(search), new Set(faceStore.people())];
  const found = rosters
    .entries(id)
    .filter(({ name, studentId }) => searchable(`${name} ${studentId}`).includes(wanted));
  const attempts = sittings.attemptsIn(id);
  return {
    sitting: progressOf(records, sittings.get(id), onFile),
    found: found.length,
    entries: found.slice(0, foundAtMost).map((entry) => {
      const theirs = attempts.filter(({ candidate }) => candidate === entry.id);
      const seat = theirs.find(({ finishedMs }) => finishedMs === null)?.seat ?? null;
      const photo = onFile.has(entry.id) ? 'photo' : 'none';
      return {
        ...entry,
        onFile: rosters.hasDeclined(entry.id) ? 'declined' : photo,
        seat,
        finished: !seat && theirs.length > 0,
      };
    }),
  };
}
