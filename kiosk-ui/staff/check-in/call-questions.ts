import { html, type TemplateResult } from 'lit';
import type { StandIn, WaitingCheckIn } from '../../../protocol/staff-checkin.ts';
import { area, choice, field, reasonField, tick } from '../fields.ts';
import { call } from '../hub-client.ts';
import { muted, notice } from '../parts.ts';
import type { Question } from '../question.ts';
import { facePair } from './face-pair.ts';
import { finishedWords, placeOf } from './words.ts';

const pathOf = ({ id }: WaitingCheckIn): string => `/check-ins/${id}`;

const who = (waiting: WaitingCheckIn): TemplateResult =>
  html`<p class="muted">${placeOf(waiting)} · ${waiting.person?.studentId}</p>${facePair(waiting)}`;

export function naming(waiting: WaitingCheckIn): Question {
  return {
    title: `${placeOf(waiting)}: who is it?`,
    confirm: 'Save',
    body: () => html`${field('Student number, from their card', 'studentId')}
      ${field('Name, only to add someone who is not on the roster', 'name', { optional: true })}`,
    submit: (fields) => call('POST', `${pathOf(waiting)}/name`, fields),
  };
}

export function admitting(waiting: WaitingCheckIn): Question {
  const { person, provisional, seatedAt, consent, desk } = waiting;
  const confirm = provisional ? 'Confirm' : 'Admit';
  const moving = `This finishes the attempt at seat ${seatedAt}. If they have only changed seats, move their attempt instead.`;
  return {
    title: `${confirm} ${person?.name}`,
    confirm,
    body: () => html`${who(waiting)}${notice(seatedAt && moving, 'warning')}${notice(finishedWords(waiting), 'warning')}
      ${desk === 'reception' ? html`<p class="muted">The kiosk will show their seat code.</p>` : ''}
      ${consent === 'agreed' || consent === null ? tick('Supervise in person, with no face matching', 'inPerson') : ''}
      ${field('Note for the audit log (optional)', 'note', { optional: true })}`,
    submit: (fields) => call('POST', `${pathOf(waiting)}/admit`, { note: fields.note, inPerson: 'inPerson' in fields }),
  };
}

export function movingHere(waiting: WaitingCheckIn): Question {
  const { person, seat, seatedAt } = waiting;
  return {
    title: `Move ${person?.name} from seat ${seatedAt}`,
    confirm: 'Move',
    body: () =>
      html`${who(waiting)}${muted(`See that seat ${seatedAt} is empty, and check their card. They keep their attempt, pseudonym and time.`)}`,
    submit: () => call('POST', `/seats/${seatedAt}/move`, { to: seat }),
  };
}

export function checkingStandIn(standIn: StandIn): Question {
  const findings = [
    ['', 'Choose…'],
    ['same', 'It is the candidate'],
    ['other', 'It may be someone else'],
  ] as const;
  return {
    title: `${placeOf(standIn)}: record your check`,
    confirm: 'Record',
    done: 'Your check is in the case.',
    body: () => html`${muted('This clears the call. They sit on, and an officer still decides the case.')}
      ${choice('What you found', 'found', findings)}${area('How you checked', 'note', { max: 1000 })}`,
    submit: ({ found, note }) => call('POST', `/stand-ins/${standIn.id}/check`, { samePerson: found === 'same', note }),
  };
}

export function referring(waiting: WaitingCheckIn): Question {
  return {
    title: `Refer ${waiting.person?.name ?? `seat ${waiting.seat}`} to an officer`,
    confirm: 'Refer',
    body: () => html`${who(waiting)}
      <p class="muted">They sit the exam, and an officer decides a case on who they are. Proctors are not told.</p>${reasonField}`,
    submit: (fields) => call('POST', `${pathOf(waiting)}/refer`, fields),
  };
}

export function clearing(waiting: WaitingCheckIn): Question {
  const [confirm, words] =
    waiting.hold === 'withdrew'
      ? ['Take over', 'From now on you watch this seat in person.']
      : ['Start again', 'The kiosk goes back to its first page, and the pictures just taken are deleted.'];
  return {
    title: `${placeOf(waiting)}: ${confirm.toLowerCase()}`,
    confirm,
    body: () => html`<p class="muted">${words}</p>`,
    submit: () => call('DELETE', pathOf(waiting)),
  };
}
