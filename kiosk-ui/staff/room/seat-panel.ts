import { html, nothing, type TemplateResult } from 'lit';
import type { LogEntry, RoomView, SeatedCandidate } from '../../../protocol/staff-day.ts';
import { kindTitles, nameOf } from '../../proctor/words.ts';
import { watchLabels } from '../check-in/words.ts';
import { call } from '../hub-client.ts';
import { actions, ago, button, clockOf, dotted, facts, labelled, linkButton, muted } from '../parts.ts';
import { admittingByHand, arrivingLate, markingAbsent } from '../roster/roster-questions.ts';
import type { Doer } from '../staff-view.ts';
import { logList } from './log-list.ts';
import { finishing, flagging, grantingTime, messaging, moving, noting, recordingTimeLost } from './room-questions.ts';
import type { ShownSeat } from './seat-state.ts';

export interface PanelHost extends Doer {
  select(seat: string | undefined): void;
}

export function answering(host: Doer, { id, kind }: LogEntry, style = '', text?: string): TemplateResult {
  const [words, done] =
    kind === 'hand' ? ['Lower the hand', 'The hand is lowered.'] : ['Mark as dealt with', 'The message is in the log.'];
  return host.doing(text ?? words, () => call('DELETE', `/calls/${id}`), done, style);
}

/** The one thing that most likely settles the seat's state, in a word. */
export function remedy(host: Doer, { seat, name, open }: ShownSeat): unknown {
  if (name === 'standIn' || name === 'held') return linkButton('Open', '#calls');
  if (name === 'break')
    return host.doing('Is back', () => call('DELETE', `/seats/${seat}/break`), `Seat ${seat} carries on.`);
  // Someone whose seat is not monitored is told to call, so their hand is answered under that state too.
  const entry = open.findLast(({ kind }) => kind === (name === 'message' ? 'proctor-message' : 'hand'));
  return entry ? answering(host, entry, '', entry.kind === 'hand' ? 'Lower' : 'Seen') : nothing;
}

function occupied(host: PanelHost, view: RoomView, shown: ShownSeat, occupant: SeatedCandidate): TemplateResult {
  const { person, pseudonym, identity, endsAt, extraMinutes, rules, startedMs } = occupant;
  const { seat, open } = shown;
  const target = { sitting: view.sitting, seat };
  const theirs = view.log.filter((entry) => entry.person?.id === person.id);
  const outage = theirs.find(({ kind }) => kind === 'outage');
  const lostMinutes = outage && Math.ceil(((outage.untilMs ?? view.nowMs) - outage.atMs) / 60_000);
  const isAway = open.some(({ kind }) => kind === 'break');
  const toggleBreak = (): Promise<null> => call(isAway ? 'DELETE' : 'POST', `/seats/${seat}/break`);
  const breakWords = isAway ? `Seat ${seat} carries on.` : `The screen at ${seat} is covered. Their time runs on.`;
  return html`<p class="words"><strong>${person.name || 'Not named yet'}</strong> <span class="muted">${person.studentId}</span></p>
    ${facts(
      [
        'Time',
        dotted(
          `From ${clockOf(startedMs)}${endsAt ? ` to ${clockOf(endsAt * 1000)}` : ''}`,
          extraMinutes !== 0 && `${extraMinutes} min extra`,
        ),
      ],
      ['Pseudonym', nameOf(pseudonym)],
      ['Identity', labelled(watchLabels[identity])],
      ['No flag for', rules.detectorsOff.map((kind) => kindTitles[kind]).join(', ')],
    )}
    <div class="acts compact">
      ${host.doing(isAway ? 'End the break' : 'Start a break', toggleBreak, breakWords, isAway ? 'primary' : '')}
      ${host.asking('Message', () => messaging(target))}${host.asking('Extra time', () => grantingTime(target))}
      ${host.asking('Move seat', () => moving(seat, view, (to) => host.select(to)))}
      ${host.asking('Incident', () => noting(target))}${host.asking('Time lost', () => recordingTimeLost(target, lostMinutes))}
      ${host.asking('Flag by hand', () => flagging(seat))}${host.asking('Finish', () => finishing(seat))}</div>
    ${theirs.length > 0 ? logList(theirs) : nothing}`;
}

function empty(host: Doer, { sitting }: RoomView, { seat, expected, desk }: ShownSeat): TemplateResult {
  return html`${expected ? html`<p class="words">Expected: <strong>${expected.name}</strong> <span class="muted">${expected.studentId}</span></p>` : muted('Nobody is here.')}
    <div class="acts compact">
      ${expected ? host.asking('Late arrival', () => arrivingLate(sitting.id, expected)) : nothing}
      ${expected ? host.asking('No-show', () => markingAbsent(sitting.id, expected)) : nothing}
      ${desk === 'reception' ? nothing : host.asking('Admit by hand', () => admittingByHand(sitting.id, [seat], expected ?? undefined))}
      ${host.asking('Incident', () => noting({ sitting, seat }))}</div>`;
}

/** One seat, and all that can be done there. */
export function seatPanel(host: PanelHost, view: RoomView, shown: ShownSeat): TemplateResult {
  const { seat, state, words, sinceMs, occupant, open } = shown;
  const requests = open.filter(({ kind }) => kind === 'hand' || kind === 'proctor-message');
  const buttons = [
    shown.call && linkButton('Open the call', '#calls', 'primary'),
    ...requests.map((entry) => answering(host, entry, 'primary')),
  ];
  const detail = dotted(words, sinceMs !== null && ago(sinceMs, view.nowMs));
  return html`<section class="card stack panel" aria-label="Seat ${seat}" tabindex="-1">
    <div class="row compact"><h2>Seat ${seat} ${labelled(state)}</h2>${button('Close', () => host.select(undefined), 'quiet')}</div>
    ${detail ? html`<p class="toned words ${state.tone}">${detail}</p>` : nothing}
    ${buttons.some(Boolean) ? html`<div class="compact">${actions(...buttons)}</div>` : nothing}
    ${occupant ? occupied(host, view, shown, occupant) : empty(host, view, shown)}</section>`;
}
