import { css, html, nothing, type TemplateResult } from 'lit';
import { seatOrder } from '../../../protocol/staff.ts';
import {
  type Finding,
  type ReadinessCheck,
  type ReadinessView,
  readinessChecks,
  type SeatReadiness,
} from '../../../protocol/staff-day.ts';
import { icon } from '../../components/icons.ts';
import type { Label } from '../../proctor/words.ts';
import { call } from '../hub-client.ts';
import { actions, clockOf, emptyCard, figures, labelled, section, table } from '../parts.ts';
import { SittingView } from '../sittings/sitting-view.ts';

/** Worst first, which is the board's order. */
const states: Record<SeatReadiness['state'], Label & { fix?: string }> = {
  offline: { text: 'Offline', tone: 'danger', fix: 'Switch the box on, and check its network cable.' },
  'no-answer': { text: 'No answer', tone: 'danger', fix: 'Check again. If it still does not answer, restart the box.' },
  fault: { text: 'To fix', tone: 'danger' },
  warning: { text: 'Warning', tone: 'warning' },
  checking: { text: 'Checking…', tone: 'accent' },
  unchecked: { text: 'Not checked', tone: 'neutral' },
  ready: { text: 'Ready', tone: 'good' },
};
const rank = (seat: SeatReadiness): number => Object.keys(states).indexOf(seat.state);

const checkTitles: Record<ReadinessCheck, string> = {
  camera: 'Camera',
  light: 'Light',
  frameRate: 'Frame rate',
  provider: 'Inference',
  clock: 'Clock',
  disk: 'Free disk',
  displays: 'Displays',
  temperature: 'Temperature',
  exam: 'Exam site',
};

function cell(finding?: Finding): TemplateResult {
  if (!finding || finding.level === 'unknown') return html`<span class="muted" title=${finding?.value ?? ''}>–</span>`;
  if (finding.level === 'fine') return html`<span>${finding.value}</span>`;
  return html`<strong class="toned ${finding.level === 'fault' ? 'danger' : 'warning'}">${icon('alert', 14)} ${finding.value}</strong>`;
}

/** One line for each remedy, with all the seats that need it, so that one walk round the room does. */
function remedies(seats: SeatReadiness[]): TemplateResult[] {
  const found = new Map<string, Label & { seats: string[] }>();
  const add = (seat: string, fix: string | undefined, label: Label): unknown =>
    fix && found.set(fix, { ...label, ...found.get(fix), seats: [...(found.get(fix)?.seats ?? []), seat] });
  for (const { seat, state, findings } of seats) {
    add(seat, states[state].fix, states[state]);
    for (const check of readinessChecks) {
      const tone = findings?.[check].level === 'fault' ? 'danger' : 'warning';
      add(seat, findings?.[check].fix, { text: checkTitles[check], tone });
    }
  }
  const isWarning = ([, { tone }]: [string, Label]): number => Number(tone !== 'danger');
  return [...found]
    .sort((a, b) => isWarning(a) - isWarning(b))
    .map(
      ([fix, remedy]) =>
        html`<li>${labelled(remedy)}<span>${fix}</span><strong>${remedy.seats.toSorted(seatOrder).join(', ')}</strong></li>`,
    );
}

/** Whether each seat is fit for the exam, and what to fix. */
export class ReadinessScreen extends SittingView<ReadinessView> {
  static override styles = [
    ...SittingView.styles,
    css`
      td { white-space: nowrap; }
      .fixes > li { display: grid; grid-template-columns: 100px minmax(0, 1fr) minmax(0, 1fr); gap: 16px; justify-items: start; align-items: baseline; }
    `,
  ];
  protected readonly tabName = 'readiness';

  protected load(): Promise<ReadinessView> {
    return call('GET', `${this.path}/readiness`);
  }

  protected buttons({ seats }: ReadinessView): unknown[] {
    const done = 'Each empty seat opens its camera for a few seconds, and keeps no picture.';
    return [
      seats.length > 0 && this.doing('Check all seats', () => call('POST', `${this.path}/readiness`), done, 'primary'),
    ];
  }

  protected content(view: ReadinessView): TemplateResult {
    if (view.seats.length === 0)
      return emptyCard('screen', 'There is no seat to check', 'An admin enrols each seat under Boxes.');
    const seats = view.seats.toSorted((a, b) => rank(a) - rank(b) || seatOrder(a.seat, b.seat));
    const counted = (...wanted: SeatReadiness['state'][]): number =>
      seats.filter(({ state }) => wanted.includes(state)).length;
    const fixes = remedies(seats);
    const again = (seat: string): TemplateResult =>
      this.doing('Check', () => call('POST', `${this.path}/readiness?seat=${seat}`), `Checking seat ${seat}.`, 'quiet');
    const rows = seats.map(({ seat, state, findings, checkedMs }) => [
      html`<strong>${seat}</strong>`,
      labelled(states[state]),
      ...readinessChecks.map((check) => cell(findings?.[check])),
      html`<span class="muted">${checkedMs ? clockOf(checkedMs) : ''}</span>`,
      actions(state !== 'offline' && again(seat)),
    ]);
    return html`<section class="card">${figures(
      ['Seats', seats.length],
      ['Ready', counted('ready')],
      ['With a warning', counted('warning')],
      ['To fix', counted('offline', 'no-answer', 'fault')],
      ['Not checked', counted('unchecked', 'checking')],
    )}</section>
      ${fixes.length > 0 ? section('What to fix', [], html`<ul class="list fixes">${fixes}</ul>`) : nothing}
      ${section('Each seat', [], table(['Seat', 'State', ...Object.values(checkTitles), 'Checked', ''], rows, ''))}`;
  }
}
