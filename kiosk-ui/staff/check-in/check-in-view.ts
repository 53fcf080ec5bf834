import { css, html, type TemplateResult } from 'lit';
import type { CheckInRoom, SittingProgress } from '../../../protocol/staff-checkin.ts';
import { call } from '../hub-client.ts';
import { button, linkButton, seatOrder, section } from '../parts.ts';
import { progressFigures } from '../roster/progress.ts';
import { StaffView } from '../staff-view.ts';
import { closing, opening, showingCode } from './box-questions.ts';
import { boxLabels } from './words.ts';

function boxTile({ seat, desk, state }: CheckInRoom['open'][number]): TemplateResult {
  const { text, tone } = boxLabels[state];
  return html`<li class=${tone}><strong>${seat}</strong><span>${desk === 'reception' ? 'Reception · ' : ''}${text}</span></li>`;
}

/** Which boxes take candidates for which sitting, and how far check-in has come. */
export class CheckInScreen extends StaffView<CheckInRoom> {
  static override styles = [
    ...StaffView.styles,
    css`
      .boxes { display: grid; grid-template-columns: repeat(auto-fill, minmax(120px, 1fr)); gap: 8px; }
      .boxes li { display: grid; align-content: start; padding: 8px 10px; border-radius: 8px; background: color-mix(in srgb, var(--tone) 12%, transparent); overflow-wrap: anywhere; }
      .boxes span { color: var(--tone); font-size: 12px; }
    `,
  ];

  protected load(): Promise<CheckInRoom> {
    return call('GET', '/check-in');
  }

  protected show(room: CheckInRoom): TemplateResult {
    return html`<h1>Check-in</h1>
      ${room.sittings.length === 0 ? html`<p class="card muted">There is no sitting yet. An officer or admin creates one.</p>` : ''}
      ${room.sittings.map((sitting) => this.#sitting(sitting, room))}`;
  }

  #sitting(sitting: SittingProgress, { open, closedSeats }: CheckInRoom): TemplateResult {
    const { role } = this.account;
    const boxes = open.filter((box) => box.sitting === sitting.id).sort((a, b) => seatOrder(a.seat, b.seat));
    const seats = boxes.map(({ seat }) => seat);
    return section(
      sitting.title,
      [
        role !== 'invigilator' && linkButton('Roster', `#roster/${sitting.id}`),
        role !== 'admin' && button('Offline code', () => this.ask(showingCode(sitting))),
        seats.length > 0 && button('Close boxes', () => this.ask(closing(sitting, seats))),
        button('Open boxes', () => this.ask(opening(sitting, closedSeats)), 'primary'),
      ],
      progressFigures(sitting),
      boxes.length > 0
        ? html`<ul class="boxes" aria-label="Open boxes">${boxes.map(boxTile)}</ul>`
        : html`<p class="muted">No box is open, so nobody can check in.</p>`,
    );
  }
}
