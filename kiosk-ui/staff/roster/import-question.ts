import { html, nothing, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { Sitting } from '../../../protocol/staff.ts';
import {
  type RosterField,
  type RosterImport,
  type RosterPreview,
  rosterFields,
} from '../../../protocol/staff-checkin.ts';
import { uploadBytes } from '../../../protocol/upload-limits.ts';
import { choice, field, fileField, tick } from '../fields.ts';
import { upload } from '../hub-client.ts';
import { count, figures, muted, notice, table, tag } from '../parts.ts';
import type { Question } from '../question.ts';

const fieldLabels: Record<RosterField, string> = {
  studentId: 'Student number',
  name: 'Full name',
  givenName: 'Given name',
  familyName: 'Family name',
  group: 'Group, for fairness',
  photo: "Photo's file",
  role: 'Role, to skip staff',
  status: 'Status, to skip leavers',
};
const renamedShown = 10;

function renamings(renamed: string[]): string {
  if (renamed.length === 0) return '';
  const more = renamed.length > renamedShown ? ` and ${renamed.length - renamedShown} more` : '';
  return `These numbers had another name, and now have this file's: ${renamed.slice(0, renamedShown).join(', ')}${more}.`;
}

function mapping({ headings, columns }: RosterPreview): TemplateResult {
  const options = [...new Set(headings)].filter(Boolean).map((heading) => [heading, heading] as const);
  const choices = rosterFields.map((name) =>
    name === 'studentId'
      ? choice(fieldLabels[name], name, options, { value: columns[name] })
      : choice(fieldLabels[name], name, [['', 'None'], ...options], { value: columns[name] ?? '', optional: true }),
  );
  return html`<fieldset><legend>Columns to use <span class="muted">· the others are not kept</span></legend><div class="fields mapping">${choices}</div></fieldset>`;
}

function nameChanges({ renamings, renamingCount }: RosterPreview): unknown {
  if (renamingCount === 0) return nothing;
  const warning = `Importing renames ${count(renamingCount, 'candidate')}, in every sitting and case. Check that the numbers are right.`;
  const rows = renamings.map(({ row, studentId, was, name }) => [row, studentId, was, name]);
  return html`${notice(warning, 'warning')}<div class="scroll">${table(['Row', 'Student number', 'Known as', 'In this file'], rows, '')}</div>`;
}

function sample({ candidates, candidateCount, columns }: RosterPreview): TemplateResult {
  const headings = ['Student number', 'Name', ...(columns.group ? ['Group'] : [])];
  const rows = candidates.map(({ studentId, name, group }) => [studentId, name, group].slice(0, headings.length));
  const title =
    candidateCount > rows.length ? `The first ${rows.length}, as they will be kept` : 'As they will be kept';
  return html`<div><h3>${title}</h3>${table(headings, rows, 'The file gives no candidate.')}</div>`;
}

function findings(preview: RosterPreview): TemplateResult {
  const { candidateCount, problems, problemCount, blockingCount, skippedCount, kept, missing } = preview;
  const rows = problems.map(({ row, message, blocking }) => [
    row,
    blocking ? tag('Mend', 'danger') : tag('Note', 'neutral'),
    message,
  ]);
  const mend = `${count(blockingCount, 'row needs', 'rows need')} mending, so nothing can be imported. Mend the file and choose it again.`;
  return html`${figures(['Candidates', candidateCount], ['New', candidateCount - kept], ['Listed already', kept], ['Staff and other rows skipped', skippedCount], ['Problems', problemCount])}
    ${notice(blockingCount > 0 && mend)}${nameChanges(preview)}
    ${rows.length > 0 ? html`<div class="scroll">${table(['Row', 'Kind', 'Problem'], rows, '')}</div>` : nothing}
    ${problemCount > rows.length ? muted(`These are the first ${rows.length} of ${count(problemCount, 'problem')}.`) : nothing}
    ${sample(preview)}
    ${missing > 0 ? tick(`Take the ${count(missing, 'candidate')} not in this file off the roster`, 'replace') : nothing}`;
}

/** Choosing a file or a column shows what the hub makes of it. Nothing is stored until the form is sent. */
export function importingRoster({ id }: Sitting): Question {
  let preview: RosterPreview | undefined;
  let [files, requests, isUnread] = [0, 0, false];
  const send = <Answer>(to: string, form: FormData, query: object): Promise<Answer> =>
    upload(`/sittings/${id}/${to}`, form.get('file') as File, uploadBytes.roster, query);
  const columnsIn = (form: FormData): object =>
    Object.fromEntries(rosterFields.flatMap((name) => (form.has(name) ? [[name, form.get(name)]] : [])));
  const ownHeading = field('Heading of the student numbers, if the file has an unusual one', 'studentId', {
    optional: true,
  });
  return {
    title: 'Import a roster',
    confirm: 'Import',
    broad: true,
    body: () => html`${fileField('CSV, TSV, xlsx or OneRoster zip, as exported', '.csv,.tsv,.txt,.xlsx,.zip')}
      ${preview ? html`${keyed(files, mapping(preview))}${findings(preview)}` : nothing}
      ${isUnread ? ownHeading : nothing}
      ${preview || isUnread ? nothing : muted(`You see a preview first. A file may have up to 100,000 rows and ${uploadBytes.roster / 2 ** 20} MB.`)}`,
    async changed(form, name): Promise<void> {
      if (name === 'replace') return;
      const request = ++requests;
      if (name === 'file') [preview, isUnread, files] = [undefined, false, files + 1];
      if (!(form.get('file') as File).name) return;
      try {
        const answer = await send<RosterPreview>('roster-preview', form, name === 'file' ? {} : columnsIn(form));
        if (request === requests) [preview, isUnread] = [answer, false];
      } catch (error) {
        if (request !== requests) return;
        isUnread = !preview && /has no column/.test(String(error));
        throw error;
      }
    },
    async submit(fields, form): Promise<TemplateResult> {
      const query = { ...columnsIn(form), replace: 'replace' in fields };
      const { added, kept, removed, renamed } = await send<RosterImport>('roster', form, query);
      return html`${muted('The roster is imported.')}${figures(['Added', added], ['Listed already', kept], ['Removed', removed])}
        ${notice(renamings(renamed), 'warning')}`;
    },
  };
}
