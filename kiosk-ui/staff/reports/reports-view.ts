import { css, html, nothing, type TemplateResult } from 'lit';
import { type ReportKind, type ReportView, reportKinds } from '../../../protocol/staff-day.ts';
import { call, download } from '../hub-client.ts';
import { button, count, figures, muted, notice, sentence, table, tabs, when } from '../parts.ts';
import { SittingView } from '../sittings/sitting-view.ts';

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const moment = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d)$/;

/** A sitting's three reports, on the page, on paper and as CSV. */
export class ReportsScreen extends SittingView<ReportView & { kind: ReportKind }> {
  static override styles = [
    ...SittingView.styles,
    css`
      td { white-space: pre-line; }
      .printed { display: none; }
      @media print { .printed { display: block; } h1 .badge { display: none; } }
    `,
  ];
  protected readonly tabName = 'reports';

  #address(kind: ReportKind): string {
    return `${this.path}/reports/${kind}?${new URLSearchParams({ timeZone: zone })}`;
  }

  protected async load(): Promise<ReportView & { kind: ReportKind }> {
    const kind = reportKinds.find((each) => each === this.tab) ?? 'attendance';
    return { ...(await call<ReportView>('GET', this.#address(kind))), kind };
  }

  protected override isCostly(): boolean {
    return this.hasLongRoster;
  }

  protected buttons({ sitting, kind }: ReportView & { kind: ReportKind }): unknown[] {
    const save = (): Promise<void> => download(`${sitting.title} ${kind}.csv`, this.#address(kind));
    return [button('Print', () => print()), this.doing('Download CSV', save, 'The report is downloaded.', 'primary')];
  }

  protected content(report: ReportView & { kind: ReportKind }): TemplateResult {
    const { sitting, kind, headings, rows, rowCount, footnote } = report;
    const hrefOf = (each: ReportKind): string => `#reports/${sitting.id}/${each}`;
    // Times on the report's first day need no date beside them.
    const day = rows
      .flat()
      .map((cell) => moment.exec(String(cell))?.[1])
      .find(Boolean);
    const shown = (cell: string | number): unknown => {
      const [, date, time] = moment.exec(String(cell)) ?? [];
      return date ? html`<time>${date === day ? time : cell}</time>` : cell;
    };
    const undecided = html`${count(sitting.counts.toDecide, 'case is', 'cases are')} still to decide. <a href="#cases/referred/sitting=${sitting.id}">See the cases</a>`;
    return html`${notice(kind === 'flag-rates' && sitting.counts.toDecide > 0 && undecided, 'warning')}
      <section class="card stack">
        ${tabs(
          'Report',
          reportKinds.map((each) => [hrefOf(each), sentence(each)]),
          hrefOf(kind),
          'pills',
        )}
        <h2 class="printed">${sentence(kind)} <span class="muted small">as of ${when(Date.now())}</span></h2>${figures(...report.figures)}
        <p class="muted small">${footnote} ${day ? `Times are on ${day}, in ${zone}.` : ''}</p>
        ${table(
          headings,
          rows.map((cells) => cells.map(shown)),
          'There is nothing to report yet.',
        )}
        ${rowCount > rows.length ? muted(`These are the first ${count(rows.length, 'row')}. The CSV has all ${count(rowCount, 'row')}.`) : nothing}
      </section>`;
  }
}
