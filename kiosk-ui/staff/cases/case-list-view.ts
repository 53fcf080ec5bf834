import { html, type TemplateResult } from 'lit';
import type { CaseState } from '../../../protocol/cases.ts';
import type { CaseList } from '../../../protocol/staff.ts';
import { call } from '../hub-client.ts';
import { actions, button, dotted, emptyCard, heading, table, tabs, when } from '../parts.ts';
import { StaffView } from '../staff-view.ts';
import { kindOf, standingTags } from './words.ts';

const lists: [CaseState, string][] = [
  ['referred', 'To decide'],
  ['review', 'With proctors'],
  ['dismissed', 'Dismissed'],
  ['decided', 'Decided'],
  ['expired', 'Expired'],
];

export class CaseListScreen extends StaffView<CaseList> {
  #page = 0;

  get #state(): string {
    return this.detail || 'referred';
  }

  protected load(): Promise<CaseList> {
    return call('GET', `/cases?${new URLSearchParams({ state: this.#state, page: String(this.#page) })}`);
  }

  protected show({ cases, counts, more }: CaseList): TemplateResult {
    const turn = (by: number) => (): unknown => {
      this.#page += by;
      return this.refresh();
    };
    const rows = cases.map((each) => [
      html`<a href="#case/${each.id}">${each.person.name || `Seat ${each.seat}`}</a><p class="muted small">${dotted(each.person.studentId, `seat ${each.seat}`)}</p>`,
      html`${kindOf(each)}<p class="muted small">${each.reported.reason}</p>`,
      html`${each.title}<p class="muted small">${when(each.reported.start * 1000)}</p>`,
      standingTags(each.standing),
    ]);
    const links = lists.map(([state, text]): [string, string] => [
      `#cases/${state}`,
      `${text} · ${counts[state] ?? 0}`,
    ]);
    const none = emptyCard(
      'check',
      'There is no case here',
      'A flag comes to you when a proctor confirms it, cannot tell or does not look.',
    );
    return html`<div class="stack tight">${heading('Cases', 'Software flags. You decide.')}${tabs('Cases', links, `#cases/${this.#state}`)}</div>
      ${rows.length > 0 ? html`<section class="card">${table(['Candidate', 'Flag', 'Sitting', 'Standing'], rows, '')}</section>` : none}
      ${actions(this.#page > 0 && button('Newer', turn(-1)), more && button('Older', turn(1)))}`;
  }
}
