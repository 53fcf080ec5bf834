import { html } from 'lit';
import type { Sitting } from '../../../protocol/staff.ts';
import type { RosterEntry, RosterImport } from '../../../protocol/staff-checkin.ts';
import { uploadBytes } from '../../../protocol/upload-limits.ts';
import { kindTitles } from '../../proctor/words.ts';
import { call, upload } from '../hub-client.ts';
import { figures, fileField, notice, optionalField, tick, ticked, ticks } from '../parts.ts';
import type { Question } from '../staff-view.ts';

const detectors: RosterEntry['detectorsOff'] = [
  'gaze-off-screen',
  'head-turned',
  'movement',
  'absent',
  'second-person',
  'phone',
  'book',
];
const renamedShown = 10;

function renamings(renamed: string[]): string {
  if (renamed.length === 0) return '';
  const more = renamed.length > renamedShown ? ` and ${renamed.length - renamedShown} more` : '';
  return `These numbers had another name, and now have this file's: ${renamed.slice(0, renamedShown).join(', ')}${more}.`;
}

export function importingRoster({ id, title }: Sitting): Question {
  return {
    title: `Import a roster for ${title}`,
    confirm: 'Import',
    body: () => html`${fileField('CSV, TSV, xlsx or OneRoster zip', '.csv,.tsv,.txt,.xlsx,.zip')}
      ${optionalField('Heading of the student numbers, if the wrong column was taken', 'idColumn')}
      ${tick('Take whoever is not in this file off the roster', 'replace')}`,
    async submit(fields, form) {
      const options = { idColumn: fields.idColumn, replace: 'replace' in fields };
      const file = form.get('file') as File;
      const { added, kept, removed, renamed } = await upload<RosterImport>(
        `/sittings/${id}/roster`,
        file,
        uploadBytes.roster,
        options,
      );
      return html`${figures(['Added', added], ['Listed already', kept], ['Removed', removed])}${notice(renamings(renamed), 'warning')}`;
    },
  };
}

export function accommodating(sitting: string, { id: candidate, name, detectorsOff }: RosterEntry): Question {
  return {
    title: `Accommodations for ${name}`,
    confirm: 'Save',
    body: () => html`<p class="muted">For this sitting, and at once if they are seated. No reason is asked for or kept.</p>
      ${ticks(
        'Raise no flag for',
        'off',
        detectors.map((kind) => [kind, kindTitles[kind]]),
        detectorsOff,
      )}`,
    submit: (_, form) =>
      call('PUT', `/sittings/${sitting}/accommodations`, { candidate, detectorsOff: ticked(form, 'off') }),
  };
}
