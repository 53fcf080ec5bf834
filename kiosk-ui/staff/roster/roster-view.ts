import { html, type TemplateResult } from 'lit';
import type { RosterView } from '../../../protocol/staff-checkin.ts';
import { kindTitles } from '../../proctor/words.ts';
import { call } from '../hub-client.ts';
import { actions, button, searchBox, section, table, tag } from '../parts.ts';
import { StaffView } from '../staff-view.ts';
import { progressFigures } from './progress.ts';
import { accommodating, importingRoster } from './roster-questions.ts';

const photoTags = {
  photo: tag('On file', 'good'),
  none: tag('None', 'warning'),
  declined: tag('Declined matching', 'neutral'),
};

/** Who may sit one sitting, and with which accommodations. */
export class RosterScreen extends StaffView<RosterView> {
  #search = '';

  protected load(): Promise<RosterView> {
    return call(
      'GET',
      `/sittings/${encodeURIComponent(this.detail)}/roster?search=${encodeURIComponent(this.#search)}`,
    );
  }

  protected show({ sitting, entries, found }: RosterView): TemplateResult {
    const search = (text: string): unknown => {
      this.#search = text;
      return this.refresh();
    };
    const rows = entries.map((entry) => [
      entry.name,
      entry.studentId,
      photoTags[entry.onFile],
      entry.seat ?? html`<span class="muted">${entry.finished ? 'Finished' : 'Not seated'}</span>`,
      entry.detectorsOff.map((kind) => kindTitles[kind]).join(', '),
      actions(button('Accommodations', () => this.ask(accommodating(sitting.id, entry)))),
    ]);
    const whenEmpty = sitting.listed > 0 ? 'No candidate fits the search.' : 'Nobody is listed yet. Import a roster.';
    return html`<div class="row"><h1>${sitting.title}</h1>${button('Import a roster', () => this.ask(importingRoster(sitting)), 'primary')}</div>
      <section class="card">${progressFigures(sitting)}</section>
      ${section(
        'Roster',
        [searchBox(search)],
        table(['Name', 'Student number', 'Photo', 'Seat', 'No flag for', ''], rows, whenEmpty),
        found > rows.length
          ? html`<p class="muted">These are the first ${rows.length} of ${found}. Search for the others.</p>`
          : '',
      )}`;
  }
}
