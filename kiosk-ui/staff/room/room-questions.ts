import { html } from 'lit';
import { maxMessageLength } from '../../../protocol/exam.ts';
import type { Candidate } from '../../../protocol/staff.ts';
import { maxExtraMinutes, maxNoteLength, type RoomView, type SittingSummary } from '../../../protocol/staff-day.ts';
import { area, choice, field, type Options, seatOptions, tick } from '../fields.ts';
import { call } from '../hub-client.ts';
import { count, muted, notice } from '../parts.ts';
import { confirmation, type Question } from '../question.ts';
import { separateTimer } from '../sittings/words.ts';

/** Without a seat or a person, the whole room. */
export interface Target {
  sitting: SittingSummary;
  seat?: string;
  person?: Candidate;
}

const whom = ({ seat, person }: Target): string => person?.name ?? (seat ? `seat ${seat}` : 'the whole room');
const post = ({ sitting, seat, person }: Target, act: string, body: object): Promise<null> =>
  call('POST', `/sittings/${sitting.id}/${act}`, { ...body, seat, candidate: person?.id });
const optionalNote = field('Note (optional)', 'note', { optional: true, max: maxNoteLength });

export function messaging(target: Target): Question {
  return {
    title: target.seat ? `Message to seat ${target.seat}` : 'Announce to the room',
    confirm: 'Send',
    done: `Sent to ${whom(target)}.`,
    body: () =>
      area('Message', 'text', { max: maxMessageLength, hint: "It appears in the bar on the candidate's screen." }),
    submit: (fields) => post(target, 'messages', fields),
  };
}

export function grantingTime(target: Target): Question {
  const limits = { type: 'number', min: -maxExtraMinutes, max: maxExtraMinutes };
  return {
    title: `Extra time for ${whom(target)}`,
    confirm: 'Grant',
    done: 'The time is granted, and shown in their bar. Change it in the exam platform too.',
    body: () => html`${field('Minutes', 'minutes', { ...limits, hint: 'A negative number takes back a mistake.' })}${optionalNote}
      ${notice(!target.sitting.endsAt && 'This sitting has no end time, so the grant is only recorded.', 'warning')}${separateTimer}`,
    submit: ({ minutes, note }) => post(target, 'extra-time', { minutes: Number(minutes), note }),
  };
}

export function recordingTimeLost(target: Target, suggestedMinutes?: number): Question {
  return {
    title: `Time lost to a fault: ${whom(target)}`,
    confirm: 'Record',
    done: 'The time lost is recorded.',
    body: (
      fields,
    ) => html`${field('Minutes lost', 'minutes', { type: 'number', min: 1, max: maxExtraMinutes, value: suggestedMinutes })}
      ${field('What failed', 'note', { max: maxNoteLength })}${tick('Give it back as extra time', 'giveBack')}
      ${'giveBack' in fields ? separateTimer : ''}`,
    submit: ({ minutes, note, giveBack }) =>
      post(target, 'time-lost', { minutes: Number(minutes), note, giveBack: Boolean(giveBack) }),
  };
}

export function noting(target: Target): Question {
  const hint =
    target.seat || target.person
      ? 'Say what you saw. The candidate may ask to read it.'
      : 'Name nobody here. Write about a candidate at their seat, so that it is exported and erased with their data.';
  return {
    title: `Incident: ${whom(target)}`,
    confirm: 'Save',
    done: 'The incident is noted.',
    body: () => area('What happened', 'note', { max: maxNoteLength, hint }),
    submit: (fields) => post(target, 'incidents', fields),
  };
}

export function pausing(sitting: SittingSummary): Question {
  return {
    title: 'Pause the room',
    confirm: 'Pause',
    body: () => html`${muted('Every screen is covered, flags pause and the time left stands still. Identity is re-checked when you resume.')}
      ${optionalNote}${separateTimer}`,
    submit: (fields) => post({ sitting }, 'pause', fields),
  };
}

export function ending({ id, counts }: SittingSummary): Question {
  const seated = `${count(counts.seated, 'candidate is', 'candidates are')} still seated. Make sure that they have submitted: their exam closes at once.`;
  return {
    title: 'End the sitting',
    confirm: 'End the sitting',
    grave: true,
    done: 'The sitting has ended.',
    body: () => html`${notice(counts.seated > 0 && seated, 'warning')}
      ${muted('Monitoring stops, the boxes close, and whoever has not come is a no-show. Flags stay open to review.')}`,
    submit: () => call('POST', `/sittings/${id}/end`),
  };
}

/** Seats that nobody is expected at come first, and one where someone is checking in is not offered. */
function destinations({ freeSeats, seats }: RoomView): Options {
  const mapped = new Map(seats.map((each) => [each.seat, each]));
  const isExpected = ([seat]: Options[number]): number => Number(Boolean(mapped.get(seat)?.expected));
  return seatOptions(freeSeats.filter((seat) => !mapped.get(seat)?.checkingIn))
    .toSorted((a, b) => isExpected(a) - isExpected(b))
    .map((option) => (isExpected(option) ? [option[0], `${option[0]}, assigned to someone still awaited`] : option));
}

export function moving(from: string, view: RoomView, moved: (to: string) => void): Question {
  const options = destinations(view);
  return {
    title: `Move from seat ${from}`,
    confirm: 'Move',
    done: 'They are moved. Walk them to the new seat.',
    body: () => html`${muted('They keep their attempt, pseudonym and time. At the new seat they calibrate, and sign in to the exam again.')}
      ${choice('To seat', 'to', options)}${tick(`Close ${from}, so that nobody else checks in there`, 'close', true)}
      ${notice(options.length === 0 && 'No working seat is free. Switch a spare box on.', 'warning')}`,
    async submit({ to, close }): Promise<void> {
      await call('POST', `/seats/${from}/move`, { to });
      if (close) await call('POST', '/check-in/close', { seats: [from] });
      moved(to);
    },
  };
}

export function flagging(seat: string): Question {
  return {
    title: `Flag seat ${seat}`,
    confirm: 'Flag now',
    done: `Seat ${seat} is flagged.`,
    body: () => html`${muted('This seals the last 30 seconds. Proctors do not see your note.')}
      ${field('Note (optional)', 'note', { optional: true, max: 1000 })}`,
    submit: (fields) => call('POST', `/seats/${seat}/flag`, fields),
  };
}

export function finishing(seat: string): Question {
  const words =
    'Make sure that they have submitted: their exam closes, and monitoring stops. Flags stay open to review.';
  return {
    ...confirmation(`Finish at seat ${seat}`, words, 'Finish', () => call('DELETE', `/seats/${seat}`)),
    grave: true,
  };
}
