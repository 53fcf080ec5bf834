import { html, type TemplateResult } from 'lit';
import { type Retention, reopenDays } from '../../../protocol/cases.ts';
import { field, tick } from '../fields.ts';
import { call } from '../hub-client.ts';
import { count, heading, muted, notice, table } from '../parts.ts';
import type { Question } from '../question.ts';
import { StaffView } from '../staff-view.ts';

const periods: [name: keyof Retention, what: string, from: string][] = [
  ['upheldDays', 'Clips of an upheld case', 'The decision'],
  ['captureDays', 'Face crops and embeddings of an attempt', "The attempt's end"],
  ['recordDays', "Attempts, flags, sittings' logs and candidates", 'The end of the last attempt'],
];

function changing(retention: Retention): Question {
  const fields = periods.map(([name, what]) =>
    field(what, name, { type: 'number', value: retention[name], min: 1, max: 3650 }),
  );
  return {
    title: 'Days to keep',
    confirm: 'Save',
    done: 'The schedule is saved.',
    body: () =>
      html`${fields}${notice('Whatever is older than a new period is deleted within minutes, and for good.', 'warning')}
        ${tick('I mean to shorten a period, and to delete what is older', 'shorten')}`,
    async submit(typed) {
      if (!typed.shorten && periods.some(([name]) => Number(typed[name]) < retention[name]))
        throw new Error('A period is shorter than before. Tick the box if you mean that.');
      await call('PUT', '/retention', Object.fromEntries(periods.map(([name]) => [name, Number(typed[name])])));
    },
  };
}

export class RetentionScreen extends StaffView<Retention> {
  protected load(): Promise<Retention> {
    return call('GET', '/retention');
  }

  protected show(retention: Retention): TemplateResult {
    const days = (number: number): TemplateResult => html`<strong>${count(number, 'day')}</strong>`;
    const rows = [
      [
        'Clips of a dismissed or cleared case',
        html`${days(reopenDays)} <span class="muted">(fixed)</span>`,
        'The dismissal or clearing',
      ],
      ...periods.map(([name, what, from]) => [what, days(retention[name]), from]),
    ];
    const change = this.asking('Change', () => changing(retention), 'primary');
    return html`${heading('Retention', 'The hub deletes each of these by itself when its time is up.', change)}
      <section class="card stack">${table(['What', 'Kept for', 'Counted from'], rows, '')}
        ${muted('A case keeps its whole attempt until its clips go. One that is undecided, or held for appeal, never expires. Nothing is deleted from backups.')}</section>`;
  }
}
