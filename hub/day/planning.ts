import { randomInt } from 'node:crypto';
import { dayRequests } from '../../protocol/staff-day.ts';
import { UserError } from '../../protocol/user-error.ts';
import { theHub } from '../audit/events.ts';
import { checked } from '../store/checked.ts';
import { checkSeatName } from '../store/sittings.ts';
import type { Planning } from './api.ts';
import { announce, type DayParts, openIn, underWayIn } from './parts.ts';

function shuffled<Item>(items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, draw: randomInt(2 ** 47) }))
    .sort((a, b) => a.draw - b.draw)
    .map(({ item }) => item);
}

export function openPlanning(parts: DayParts): Planning {
  const { records, seats, desk } = parts;
  const { atomically, sittings, rosters, audit } = records;
  return {
    updateSitting(id, options, actor = theHub) {
      const sitting = atomically(() => {
        const [was, sitting] = [sittings.get(id), sittings.update(id, options)];
        // Candidates were told, and agreed to, how they would be hidden.
        if (sitting.hiding !== was.hiding && sittings.attemptsIn(id).length > 0) {
          throw new UserError('How clips are hidden cannot change once someone has been admitted. Leave it as it was.');
        }
        for (const attempt of underWayIn(records, id))
          sittings.setRules(attempt.id, { ...attempt.rules, paperAllowed: sitting.paperAllowed });
        audit.record(actor, 'sitting-changed', { subject: id, note: `${sitting.title} (${sitting.hiding})` });
        return sitting;
      });
      for (const attempt of underWayIn(records, id)) announce(parts, attempt);
      for (const seat of openIn(records, id)) seats.sendAssignment(seat);
      return sitting;
    },
    deleteSitting(id, actor = theHub) {
      const { title } = sittings.get(id);
      if (sittings.attemptsIn(id).length > 0) {
        throw new UserError('Candidates have sat in this sitting, so it is kept. Its records expire by the schedule.');
      }
      desk.closeCheckIn(openIn(records, id), actor);
      atomically(() => {
        sittings.delete(id);
        audit.record(actor, 'sitting-deleted', { subject: id, note: title });
      });
    },
    assignSeats(sitting, request, actor = theHub) {
      const { seats: offered, shuffle } = checked(dayRequests.assignSeats, request);
      offered.forEach(checkSeatName);
      return atomically(() => {
        const entries = rosters.entries(sittings.get(sitting).id);
        const taken = new Set(entries.map(({ seat }) => seat));
        const free = [...new Set(offered)].filter((seat) => !taken.has(seat));
        const waiting = entries.filter(({ seat }) => seat === null);
        const given = (shuffle ? shuffled(waiting) : waiting).slice(0, free.length);
        for (const [at, { id }] of given.entries()) rosters.arrange(sitting, id, { seat: free[at] });
        audit.record(actor, 'seats-assigned', { subject: sitting, note: `${given.length} assigned` });
        return waiting.length - given.length;
      });
    },
  };
}
