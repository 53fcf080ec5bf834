import { css, html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { AuditLine, AuditPage } from '../../../protocol/audit.ts';
import { call } from '../hub-client.ts';
import { actions, count, heading, linkButton, notice, sentence, table, when } from '../parts.ts';
import { confirmation } from '../question.ts';
import { StaffView } from '../staff-view.ts';

const eventWords = (event: string): string =>
  sentence(event).replace(/\b(check|sign|stand) in\b(?= )|\bno show\b/gi, (words) => words.replace(' ', '-'));

/** Midnight in the browser's zone, some days after a date such as 2027-01-04. */
function midnightOf(date: string, daysLater: number): string {
  const midnight = new Date(`${date}T00:00`);
  return String(midnight.setDate(midnight.getDate() + daysLater));
}

const verifying = confirmation(
  'Verify the log',
  "This checks every entry against the chain. A year's log takes some seconds.",
  'Verify',
  async () => {
    const { problem, head } = await call<{ problem?: string; head?: { position: number } }>('GET', '/audit/check');
    if (!head) return notice(`The log is broken: ${problem}. Tell IT staff to keep the hub's folder as it is.`);
    return html`<p>The log is intact: ${count(head.position, 'entry', 'entries')}, none edited or cut.</p>`;
  },
);

export class AuditScreen extends StaffView<AuditPage> {
  static override styles = [
    ...StaffView.styles,
    css`
      .filters { align-items: end; }
      .filters label { font-size: 12px; }
      .filters :is(select, input) { width: 170px; height: 36px; font-size: 14px; }
      td:nth-child(-n + 4) { white-space: nowrap; }
      td:nth-child(3) { max-width: 24ch; overflow: hidden; padding-left: 3px; text-overflow: ellipsis; }
      th:nth-child(3) { padding-left: 3px; }
      td:last-child { width: 30%; overflow-wrap: anywhere; }
    `,
  ];

  protected load(): Promise<AuditPage> {
    const { from, to, ...rest } = this.filters;
    const days = { ...(from && { fromMs: midnightOf(from, 0) }), ...(to && { untilMs: midnightOf(to, 1) }) };
    return call('GET', `/audit?${new URLSearchParams({ ...rest, ...days })}`);
  }

  protected show(page: AuditPage): TemplateResult {
    const { before, ...filters } = this.filters;
    const older = this.addressWith({ ...filters, before: String(page.lines.at(-1)?.position) });
    const about = 'Who did what, newest first. Choose a name or a subject to follow it. Candidates are not named.';
    const rows = page.lines.map((line) => this.#row(line));
    return html`${heading(
      'Audit log',
      about,
      this.asking('Verify', () => verifying, 'primary'),
    )}
      <section class="card stack">${this.#filters(page)}
        ${table(['No.', 'When', 'Who', 'What', 'Subject', 'Note'], rows, 'No entry fits these filters.')}</section>
      ${actions(before && linkButton('Newest entries', this.addressWith(filters)), page.more && linkButton('Older entries', older))}`;
  }

  /** Another page or subject is read from its top. */
  protected override updated(changed: Map<PropertyKey, unknown>): void {
    if (changed.has('tab')) scrollTo(0, 0);
  }

  #filters({ people, events, lines }: AuditPage): TemplateResult {
    const { before, ...filters } = this.filters;
    const change = ({ target }: Event): void => {
      const { name, value } = target as HTMLInputElement;
      this.narrow({ [name]: value, before: '' });
    };
    // A seat is chosen from a line, and is in no list.
    const list = (label: string, name: string, all: string, values: string[], wordsOf = (value: string) => value) =>
      html`<label>${label}<select name=${name}>${[...new Set(['', ...values, filters[name] ?? ''])].map(
        (value) =>
          html`<option value=${value} .selected=${live(value === (filters[name] ?? ''))}>${value ? wordsOf(value) : all}</option>`,
      )}</select></label>`;
    const date = (label: string, name: string): TemplateResult =>
      html`<label>${label}<input type="date" name=${name} max="9999-12-31" .value=${live(filters[name] ?? '')} /></label>`;
    const subject = lines.find((line) => line.subject?.id === filters.subject)?.subject?.words ?? 'one subject';
    return html`<div class="row filters" role="search" @change=${change}>
      ${list('Who', 'who', 'Anyone', people)}${list('What', 'event', 'Anything', events, eventWords)}${date('From', 'from')}${date('To', 'to')}
      ${Object.keys(filters).length > 0 ? linkButton('Clear filters', '#audit') : nothing}</div>
      ${filters.subject ? html`<h2>About ${subject}</h2>` : nothing}`;
  }

  #row({ position, atMs, who, event, subject, note }: AuditLine): unknown[] {
    return [
      html`<span class="muted">${position}</span>`,
      when(atMs),
      html`<a class="plain" href=${this.addressWith({ who })}>${who}</a>`,
      eventWords(event),
      subject &&
        html`<a class="plain" href=${this.addressWith({ subject: subject.id })}>${subject.words}</a> <span class="muted">${subject.within && `in ${subject.within}`}</span>`,
      note,
    ];
  }
}
