import { html, type TemplateResult } from 'lit';
import type { Candidate } from '../../../protocol/staff.ts';
import { reasonField } from '../fields.ts';
import { call, download } from '../hub-client.ts';
import { actions, heading, searchBox, table } from '../parts.ts';
import { confirmation } from '../question.ts';
import { StaffView } from '../staff-view.ts';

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
        html`<strong>${name}</strong>`,
        studentId,
        actions(
          this.asking(
            'Export',
            () => ({ title: `Export ${name}`, confirm: 'Export', body: () => reasonField, submit }),
            '',
            name,
          ),
          this.asking(
            'Erase',
            () => ({
              ...confirmation(`Erase ${name}`, effect, 'Erase for good', () => call('DELETE', `/candidates/${id}`)),
              grave: true,
            }),
            'quiet',
            name,
          ),
        ),
      ];
    });
    return html`${heading('Candidates', 'Export or erase all that is held about one person. The first 50 who fit are listed.', searchBox(search))}
      <section class="card">${table(['Name', 'Student number', ''], rows, 'No candidate was found.')}</section>`;
  }
}
