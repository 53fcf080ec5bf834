import { html, type TemplateResult } from 'lit';
import type { Candidate } from '../../protocol/staff.ts';
import { call, download } from './hub-client.ts';
import { actions, button, reasonField, searchBox, table } from './parts.ts';
import { StaffView } from './staff-view.ts';

/** Finds one candidate, to export or erase all that is held about them. */
export class CandidatesScreen extends StaffView<Candidate[]> {
  #search = '';

  protected load(): Promise<Candidate[]> {
    return call('GET', `/candidates?search=${encodeURIComponent(this.#search)}`);
  }

  protected show(candidates: Candidate[]): TemplateResult {
    const search = (text: string): unknown => {
      this.#search = text;
      return this.refresh();
    };
    const rows = candidates.map(({ id, name, studentId }) => {
      const submit = (fields: object): Promise<void> =>
        download(`candidate-${id}.zip`, `/candidates/${id}/export`, fields);
      const effect = 'Their attempts, cases, clips and pictures are deleted for good. Earlier backups still hold them.';
      return [
        name,
        studentId,
        actions(
          button('Export', () =>
            this.ask({ title: `Export ${name}`, confirm: 'Export', body: () => reasonField, submit }),
          ),
          button(
            'Erase',
            () => this.confirm(`Erase ${name}`, effect, 'Erase for good', () => call('DELETE', `/candidates/${id}`)),
            'quiet',
          ),
        ),
      ];
    });
    return html`<div class="row"><h1>Candidates</h1>${searchBox(search)}</div>
      <section class="card">${table(['Name', 'Student number', ''], rows, 'No candidate was found.')}</section>`;
  }
}
