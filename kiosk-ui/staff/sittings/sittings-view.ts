import { css, html, nothing, type TemplateResult } from 'lit';
import type { SittingList, SittingSummary } from '../../../protocol/staff-day.ts';
import { call } from '../hub-client.ts';
import { actions, button, emptyCard, figures, heading, labelled, linkButton, muted } from '../parts.ts';
import { StaffView } from '../staff-view.ts';
import { planning } from './plan-questions.ts';
import { phaseLabel, timeAndPlace } from './words.ts';

const phases: [SittingSummary['phase'], string][] = [
  ['during', 'Now'],
  ['before', 'Coming up'],
  ['after', 'Finished'],
];

function figuresOf({ phase, counts }: SittingSummary): TemplateResult {
  const listed: [string, number] = ['On the roster', counts.listed];
  if (phase === 'before') return figures(listed, ['With a seat', counts.withSeat], ['With a photo', counts.withPhoto]);
  if (phase === 'during') return figures(listed, ['Seated', counts.seated], ['Finished', counts.finished]);
  return figures(['Sat', counts.finished], ['No-shows', counts.noShows], ['Cases to decide', counts.toDecide]);
}

/** Where the day starts: every sitting, each leading to what it needs next. */
export class SittingsScreen extends StaffView<SittingList> {
  static override styles = [
    ...StaffView.styles,
    css`
      .sittings { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 360px), 1fr)); gap: 16px; }
      .sittings li { align-content: space-between; border-top: 3px solid var(--tone); }
      .sittings .neutral { --tone: var(--line); }
      .sittings .badge.neutral { --tone: var(--muted); }
      .sittings .row:first-child { flex-wrap: nowrap; align-items: start; }
      h3 { font-size: 17px; overflow-wrap: anywhere; }
      h3 a { color: inherit; text-decoration: none; }
    `,
  ];
  #pages = 1;

  protected load(): Promise<SittingList> {
    return call('GET', `/sittings?pages=${this.#pages}`);
  }

  protected show({ sittings, more, hidingWarnings }: SittingList): TemplateResult {
    const create =
      this.account.role !== 'invigilator' && this.asking('New sitting', () => planning(hidingWarnings), 'primary');
    const showOlder = (): unknown => {
      this.#pages++;
      return this.refresh();
    };
    const groups = phases.map(([phase, title]) => {
      const fitting = sittings.filter((sitting) => sitting.phase === phase);
      if (phase === 'before') fitting.sort((a, b) => (a.startsAt ?? 1e10) - (b.startsAt ?? 1e10));
      return fitting.length > 0
        ? html`<h2>${title}</h2><ul class="sittings">${fitting.map((each) => this.#card(each))}</ul>`
        : nothing;
    });
    const first = 'An officer or admin creates one. Its plan then leads through the roster, the seats and the room.';
    return html`${heading('Sittings', 'Plan each exam, run its room, and report on it.', create)}
      ${sittings.length === 0 ? emptyCard('calendar', 'There is no sitting yet', first) : groups}
      ${more ? actions(button('Show older sittings', showOlder)) : nothing}`;
  }

  #card(sitting: SittingSummary): TemplateResult {
    const [{ id, title, phase }, { role }, label] = [sitting, this.account, phaseLabel(sitting)];
    let [words, screen] = ['Open the plan', 'plan'];
    if (phase === 'during' && role !== 'admin') [words, screen] = ['Open the room', 'room'];
    if (phase === 'after' && role === 'officer') [words, screen] = ['Open the reports', 'reports'];
    return html`<li class="card stack ${label.tone}">
      <div><div class="row"><h3 class="grow"><a href="#plan/${id}">${title}</a></h3>${labelled(label)}</div>${muted(timeAndPlace(sitting))}</div>
      ${figuresOf(sitting)}${actions(linkButton(words, `#${screen}/${id}`, phase === 'during' ? 'primary' : ''))}</li>`;
  }
}
