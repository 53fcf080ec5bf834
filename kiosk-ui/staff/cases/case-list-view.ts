import { html, nothing, type TemplateResult } from 'lit';
import { type CaseState, casesPerPage } from '../../../protocol/cases.ts';
import { type CaseList, type CaseSummary, maxCandidatesFound } from '../../../protocol/staff.ts';
import { call } from '../hub-client.ts';
import { dotted, emptyCard, heading, notice, pager, searchBox, table, tabs, tallied, when } from '../parts.ts';
import { StaffView } from '../staff-view.ts';
import { kindOf, standingTags } from './words.ts';

const lists: [state: CaseState, title: string, whenEmpty: string][] = [
  ['referred', 'To decide', 'A flag comes to you when a proctor confirms it, cannot tell or does not look.'],
  ['review', 'With proctors', "A flag waits here for a proctor's verdict, for up to 30 minutes."],
  ['dismissed', 'Dismissed', 'A flag that a proctor dismisses stays here while it can be reopened.'],
  ['decided', 'Decided', 'A case that an officer decides stays here while its evidence is kept.'],
  ['expired', 'Expired', 'A closed case comes here once its evidence has been deleted.'],
];

export class CaseListScreen extends StaffView<CaseList> {
  get #list(): (typeof lists)[number] {
    return lists.find(([state]) => state === this.detail) ?? lists[0];
  }

  protected load(): Promise<CaseList> {
    return call('GET', `/cases?${new URLSearchParams({ ...this.filters, state: this.#list[0] })}`);
  }

  protected show({ cases, counts, page, sittingTitle, tooManyFit }: CaseList): TemplateResult {
    const [{ search, sitting }, [current, , whenEmpty]] = [this.filters, this.#list];
    const addressOf = (state: CaseState): string => this.addressWith({ search, sitting }, state);
    const links = lists.map(([state, title]): [string, string] => [
      addressOf(state),
      tallied(title, counts[state] ?? 0),
    ]);
    const about = sittingTitle
      ? html`Of ${sittingTitle} only. <a href=${this.addressWith({ search })}>Show all sittings</a>`
      : 'Software flags. You decide.';
    const finding = searchBox((text) => this.narrow({ search: text }), undefined, search);
    const turning = pager(page, casesPerPage, counts[current] ?? 0, (to) => this.narrow({ page: String(to) }));
    const rows = cases.map((each) => this.#row(each));
    return html`<div class="stack tight">${heading('Cases', about, finding)}
        <div class="row ruled"><div class="grow">${tabs('Cases', links, addressOf(current))}</div>${turning}</div></div>
      ${tooManyFit ? notice(`These are the cases of the first ${maxCandidatesFound} candidates who fit. Type more of the name.`, 'warning') : nothing}
      ${
        rows.length > 0
          ? html`<section class="card">${table(['Candidate', 'Flag', 'Sitting', 'Standing'], rows, '')}</section>`
          : emptyCard(
              'check',
              'There is no case here',
              search ? 'Look under the other tabs, or change the search.' : whenEmpty,
            )
      }`;
  }

  #row(summary: CaseSummary): unknown[] {
    const { id, person, seat, reported, sitting, title, standing } = summary;
    const small = (words: unknown): TemplateResult => html`<p class="muted small">${words}</p>`;
    return [
      html`<a href="#case/${id}">${person.name || `Seat ${seat}`}</a>${small(dotted(person.studentId, `seat ${seat}`))}`,
      html`${kindOf(summary)}${small(reported.reason)}`,
      html`<a class="plain" href=${this.addressWith({ sitting })}>${title}</a>${small(when(reported.start * 1000))}`,
      standingTags(standing),
    ];
  }
}
