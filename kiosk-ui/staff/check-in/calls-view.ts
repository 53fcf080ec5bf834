import { css, html, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { Calls, FacePair, StandIn, WaitingCheckIn } from '../../../protocol/staff-checkin.ts';
import { placeholder } from '../../components/placeholder.ts';
import type { Label } from '../../proctor/words.ts';
import { call } from '../hub-client.ts';
import { actions, button, linkButton, tag } from '../parts.ts';
import { type Question, StaffView } from '../staff-view.ts';
import { admitting, clearing, naming, referring } from './call-questions.ts';
import { facePair, facePairStyles } from './face-pair.ts';
import { findingsOf, holdLabels, placeOf } from './words.ts';

function since(ms: number): string {
  const minutes = Math.floor((Date.now() - ms) / 60_000);
  return minutes < 1 ? 'Just now' : `${minutes} min ago`;
}

function callCard(pair: FacePair, { text, tone }: Label, lines: string[], buttons: unknown[]): TemplateResult {
  const { person, sinceMs } = pair;
  return html`<article class="card call ${tone}" aria-label=${placeOf(pair)}>${facePair(pair)}
    <div class="about">
      <div class="row"><h3>${placeOf(pair)}</h3>${tag(text, tone)}<span class="grow"></span><span class="muted">${since(sinceMs)}</span></div>
      <p><strong>${person?.name ?? 'Not named yet'}</strong> <span class="muted">${person?.studentId}</span></p>
      <ul class="muted">${lines.map((line) => html`<li>${line}</li>`)}</ul>
      ${actions(...buttons)}
    </div></article>`;
}

function group<Pair extends FacePair>(title: string, pairs: Pair[], card: (pair: Pair) => unknown): unknown {
  return pairs.length > 0 ? html`<h2>${title} · ${pairs.length}</h2>${repeat(pairs, ({ id }) => id, card)}` : '';
}

/** Everyone who needs an invigilator: at check-in, and during the exam. */
export class CallsScreen extends StaffView<Calls> {
  static override styles = [
    ...StaffView.styles,
    facePairStyles,
    css`
      .call { display: grid; grid-template-columns: minmax(200px, 320px) minmax(0, 1fr); gap: 20px; border-left: 3px solid var(--tone); }
      .call h3 { font-size: 18px; }
      .about { display: flex; flex-direction: column; gap: 6px; overflow-wrap: anywhere; }
      .about > :last-child { margin-top: auto; padding-top: 6px; }
    `,
  ];

  protected load(): Promise<Calls> {
    return call('GET', '/calls');
  }

  protected show({ waiting, standIns }: Calls): TemplateResult {
    const quiet = placeholder(
      'check',
      'Nobody needs an invigilator',
      'Held check-ins and possible stand-ins appear here.',
      'good',
    );
    return html`<h1>Calls</h1>
      ${waiting.length + standIns.length === 0 ? html`<div class="card empty">${quiet}</div>` : ''}
      ${group('Waiting for you', waiting, (each) => this.#waiting(each))}
      ${group('Possible stand-ins', standIns, (each) => this.#standIn(each))}`;
  }

  #waiting(waiting: WaitingCheckIn): TemplateResult {
    const { hold, person, provisional, desk } = waiting;
    const offer = (text: string, question: (about: WaitingCheckIn) => Question, kind = ''): TemplateResult =>
      button(text, () => this.ask(question(waiting)), kind);
    const buttons =
      hold === 'withdrew'
        ? [offer('Take over', clearing, 'primary')]
        : [
            person
              ? offer(provisional ? 'Confirm' : 'Admit', admitting, 'primary')
              : offer('Name them', naming, 'primary'),
            desk === 'seat' && (person || provisional) && offer(provisional ? 'Refer' : 'Admit and refer', referring),
            person && offer('Correct the number', naming, 'quiet'),
            !provisional && offer('Start again', clearing, 'quiet'),
          ];
    return callCard(waiting, holdLabels[hold], [...findingsOf(waiting), holdLabels[hold].advice], buttons);
  }

  #standIn(standIn: StandIn): TemplateResult {
    const lines = [
      `${standIn.reason}.`,
      'Look for yourself, and let them sit on. This stays here until an officer decides or they finish.',
    ];
    const open = this.account.role === 'officer' && linkButton('Open the case', `#case/${standIn.caseId}`);
    return callCard(standIn, { text: 'Possible stand-in', tone: 'danger' }, lines, [open]);
  }
}
