import { css, html, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Calls, FacePair, StandIn, WaitingCheckIn } from '../../../protocol/staff-checkin.ts';
import { type LogEntry, titleOf } from '../../../protocol/staff-day.ts';
import type { Label } from '../../proctor/words.ts';
import { call } from '../hub-client.ts';
import { actions, ago, emptyCard, heading, linkButton, tag } from '../parts.ts';
import type { Question } from '../question.ts';
import { answering } from '../room/seat-panel.ts';
import { StaffView } from '../staff-view.ts';
import { admitting, checkingStandIn, clearing, movingHere, naming, referring } from './call-questions.ts';
import { facePair, facePairStyles } from './face-pair.ts';
import { findingsOf, holdLabels, placeOf } from './words.ts';

function callCard(pair: FacePair, { text, tone }: Label, lines: string[], buttons: unknown[]): TemplateResult {
  const { person, sinceMs } = pair;
  return html`<article class="card call ${tone}" aria-label=${placeOf(pair)}>${facePair(pair)}
    <div class="about">
      <div class="row"><h3>${placeOf(pair)}</h3>${tag(text, tone)}<span class="grow"></span><span class="muted">${ago(sinceMs)}</span></div>
      <p><strong>${person?.name ?? 'Not named yet'}</strong> <span class="muted">${person?.studentId}</span></p>
      <ul class="muted">${lines.map((line) => html`<li>${line}</li>`)}</ul>
      ${actions(...buttons)}
    </div></article>`;
}

function group<Pair extends { id: string }>(title: string, pairs: Pair[], card: (pair: Pair) => unknown): unknown {
  return pairs.length > 0 ? html`<h2>${title} · ${pairs.length}</h2>${repeat(pairs, ({ id }) => id, card)}` : '';
}

/** Everyone who needs an invigilator: at check-in, and during the exam. */
export class CallsScreen extends StaffView<Calls> {
  static override styles = [
    ...StaffView.styles,
    facePairStyles,
    css`
      .call { display: grid; grid-template-columns: minmax(160px, 260px) minmax(0, 1fr); gap: 20px; border-left: 3px solid var(--tone); }
      .call.request { grid-template-columns: 1fr; }
      .call h3 { font-size: 18px; }
      .about { display: flex; flex-direction: column; gap: 6px; overflow-wrap: anywhere; }
      .call:not(.request) .about > :last-child { margin-top: auto; padding-top: 6px; }
    `,
  ];

  protected load(): Promise<Calls> {
    return call('GET', '/calls');
  }

  protected show({ waiting, standIns, requests }: Calls): TemplateResult {
    const what = "Held check-ins, raised hands, proctors' messages and possible stand-ins appear here.";
    return html`${heading('Calls', 'Everyone who waits for an invigilator, in every room, the longest wait first.')}
      ${waiting.length + standIns.length + requests.length === 0 ? emptyCard('check', 'Nobody needs an invigilator', what, 'good') : ''}
      ${group('Hands and messages', requests, (each) => this.#request(each))}
      ${group('At check-in', waiting, (each) => this.#waiting(each))}
      ${group('Possible stand-ins', standIns, (each) => this.#standIn(each))}`;
  }

  #waiting(waiting: WaitingCheckIn): TemplateResult {
    const { hold, person, provisional, desk } = waiting;
    const offer = (text: string, question: (about: WaitingCheckIn) => Question, kind = ''): TemplateResult =>
      this.asking(text, () => question(waiting), kind);
    const buttons =
      hold === 'withdrew'
        ? [offer('Take over', clearing, 'primary')]
        : [
            hold === 'already-seated' &&
              waiting.seatedAt &&
              !provisional &&
              desk === 'seat' &&
              offer('Move their attempt here', movingHere, 'primary'),
            person
              ? offer(provisional ? 'Confirm' : 'Admit', admitting, hold === 'already-seated' ? '' : 'primary')
              : offer('Name them', naming, 'primary'),
            desk === 'seat' && (person || provisional) && offer(provisional ? 'Refer' : 'Admit and refer', referring),
            person && offer('Correct the number', naming, 'quiet'),
            !provisional && offer('Start again', clearing, 'quiet'),
          ];
    return callCard(waiting, holdLabels[hold], [...findingsOf(waiting), holdLabels[hold].advice], buttons);
  }

  #standIn(standIn: StandIn): TemplateResult {
    const lines = [`${standIn.reason}.`, 'Look for yourself, check their card, and let them sit on.'];
    const open = this.account.role === 'officer' && linkButton('Open the case', `#case/${standIn.caseId}`);
    return callCard(standIn, { text: 'Possible stand-in', tone: 'danger' }, lines, [
      this.asking('Record your check', () => checkingStandIn(standIn), 'primary'),
      open,
    ]);
  }

  #request(entry: LogEntry): TemplateResult {
    const { seat, person, text, actor, atMs, kind } = entry;
    return html`<article class="card call request warning" aria-label="Seat ${seat}"><div class="about">
      <div class="row"><h3>Seat ${seat}</h3>${tag(titleOf(entry), 'warning')}<span class="grow">${person?.name}</span>
        <span class="muted">${ago(atMs)}</span>${answering(this, entry)}</div>
      ${kind === 'hand' ? '' : html`<p class="words">${text} <span class="muted">· ${actor}</span></p>`}</div></article>`;
  }
}
