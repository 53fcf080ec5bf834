import { html } from 'lit';
import { rulesSchema } from '../../../protocol/rules.ts';
import type { Candidate } from '../../../protocol/staff.ts';
import type { RosterEntry, RosterView } from '../../../protocol/staff-checkin.ts';
import { maxExtraMinutes, maxNoteLength } from '../../../protocol/staff-day.ts';
import { kindTitles } from '../../proctor/words.ts';
import { choice, field, seatOptions, seatTicks, tick, ticked, tickedSeats, ticks } from '../fields.ts';
import { call } from '../hub-client.ts';
import { count, muted, notice } from '../parts.ts';
import { confirmation, type Question } from '../question.ts';
import { separateTimer } from '../sittings/words.ts';

const detectors = rulesSchema.shape.detectorsOff.unwrap().element.options;
const minutesField = { type: 'number', min: 0, max: maxExtraMinutes };

export function arranging({ sitting, enrolledSeats, assignedSeats }: RosterView, entry: RosterEntry): Question {
  const { id: candidate, name, seat, extraMinutes, detectorsOff } = entry;
  const seats = seatOptions([...new Set([...enrolledSeats, ...(seat ? [seat] : [])])]).map(
    ([each]) =>
      [each, each !== seat && assignedSeats.includes(each) ? `${each}, assigned to someone else` : each] as const,
  );
  return {
    title: `Arrangements for ${name}`,
    confirm: 'Save',
    done: `Saved for ${name}.`,
    body: () => html`${muted('For this sitting, and at once if they are seated. No reason or diagnosis is asked for or kept.')}
      <div class="fields">${choice('Assigned seat', 'seat', [['', 'Any'], ...seats], { value: seat ?? '', optional: true })}
        ${field('Extra time, in minutes', 'minutes', { ...minutesField, value: extraMinutes })}</div>
      ${ticks(
        'Raise no flag for',
        'off',
        detectors.map((kind) => [kind, kindTitles[kind]]),
        detectorsOff,
      )}${separateTimer}`,
    submit: (fields, form) =>
      call('PUT', `/sittings/${sitting.id}/accommodations`, {
        candidate,
        seat: fields.seat || null,
        extraMinutes: Number(fields.minutes),
        detectorsOff: ticked(form, 'off'),
      }),
  };
}

export function assigningSeats({ sitting: { id, counts }, enrolledSeats }: RosterView): Question {
  return {
    title: 'Assign seats',
    confirm: 'Assign',
    body: () => html`${muted(`${count(counts.listed - counts.withSeat, 'candidate has', 'candidates have')} no seat. Those who have one keep it.`)}
      ${enrolledSeats.length > 0 ? seatTicks('Seats to use', enrolledSeats, enrolledSeats) : notice('No box is enrolled. An admin enrols them under Boxes.', 'warning')}
      ${tick('At random, and not by name', 'shuffle')}`,
    async submit(fields, form) {
      const request = { seats: tickedSeats(form), shuffle: 'shuffle' in fields };
      const { unseated } = await call<{ unseated: number }>('POST', `/sittings/${id}/seating`, request);
      return (
        unseated > 0 &&
        notice(`The seats ran out: ${count(unseated, 'candidate has', 'candidates have')} none.`, 'warning')
      );
    },
  };
}

export function arrivingLate(sitting: string, { id: candidate, name }: Candidate): Question {
  return {
    title: `${name} has arrived late`,
    confirm: 'Record',
    done: `${name} is recorded as late, and can check in.`,
    body: () => html`${muted('They check in as usual. They end with the room, unless you give them time.')}
      ${field('Extra time, in minutes', 'minutes', { ...minutesField, value: 0 })}
      ${field('Note (optional)', 'note', { optional: true, max: maxNoteLength })}${separateTimer}`,
    submit: ({ minutes, note }) =>
      call('POST', `/sittings/${sitting}/late-arrivals`, { candidate, minutes: Number(minutes), note }),
  };
}

/** Without a person, everyone who has not come. */
export function markingAbsent(sitting: string, person?: Candidate): Question {
  const mark = (): Promise<null> => call('POST', `/sittings/${sitting}/no-shows`, { candidate: person?.id });
  const title = person ? `${person.name} is a no-show` : 'Everyone who has not come is a no-show';
  return confirmation(title, 'This turns nobody away. It is undone if they arrive.', 'Record', mark);
}

/** With `listed`, the form needs only a seat; without, it asks who. */
export function admittingByHand(
  sitting: string,
  seats: string[],
  listed?: Candidate & { seat?: string | null },
): Question {
  // A free seat may be one that was closed for a fault, so only the candidate's own is chosen for them.
  const options = seats.length > 1 ? [['', 'Choose…'] as const, ...seatOptions(seats)] : seatOptions(seats);
  const who = html`${field('Student number', 'studentId', { max: 64 })}${field('Name', 'name', { max: 200 })}`;
  return {
    title: `Admit ${listed?.name ?? 'someone'} by hand`,
    confirm: 'Admit',
    done: 'They are admitted.',
    body: () => html`${muted('Check their card against their face, and tell them how they are monitored. This skips check-in, so their identity is not re-checked.')}
      ${listed ? '' : who}${choice('Seat', 'seat', options, { value: listed?.seat ?? undefined })}
      ${notice(seats.length === 0 && 'No seat is free. An admin enrols more under Boxes.', 'warning')}`,
    submit: ({ seat, ...typed }) => call('POST', '/seats', { sitting, seat, candidate: listed ?? typed }),
  };
}
