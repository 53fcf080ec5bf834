import { html, type TemplateResult } from 'lit';
import type { Retention } from '../../protocol/cases.ts';
import type { AuditEntry, Box } from '../../protocol/staff.ts';
import { call } from './hub-client.ts';
import { actions, button, field, notice, secret, sentence, table, tag, when } from './parts.ts';
import { StaffView } from './staff-view.ts';

export class BoxesScreen extends StaffView<Box[]> {
  protected load(): Promise<Box[]> {
    return call('GET', '/boxes');
  }

  protected show(boxes: Box[]): TemplateResult {
    const revoke = (seat: string): unknown =>
      this.confirm(`Revoke seat ${seat}`, 'The box is cut off at once, and needs a new token.', 'Revoke', () =>
        call('DELETE', `/boxes/${seat}`),
      );
    const rows = boxes.map(({ seat, expiresMs, revoked }) => [
      html`<strong>${seat}</strong>`,
      revoked || expiresMs < Date.now() ? tag(revoked ? 'Revoked' : 'Expired', 'danger') : tag('Enrolled', 'good'),
      when(expiresMs),
      actions(!revoked && button('Revoke', () => revoke(seat), 'quiet')),
    ]);
    return html`<div class="row"><h1>Boxes</h1>${button('Enrol a box', () => this.#enrol(), 'primary')}</div>
      <section class="card">${table(['Seat', 'Standing', 'Certificate ends', ''], rows, 'No box is enrolled yet.')}</section>`;
  }

  #enrol(): unknown {
    return this.ask({
      title: 'Enrol a box',
      confirm: 'Make a token',
      body: () => field('Seat, such as A12', 'seat'),
      async submit(fields): Promise<TemplateResult> {
        const { token, minutes } = await call<{ token: string; minutes: number }>('POST', '/boxes', fields);
        return secret(`Run this on the box within ${minutes} minutes. It works once.`, `invigil enrol ${token}`);
      },
    });
  }
}

export class AuditScreen extends StaffView<AuditEntry[]> {
  protected load(): Promise<AuditEntry[]> {
    return call('GET', `/audit?before=${Number(this.detail)}`);
  }

  protected show(entries: AuditEntry[]): TemplateResult {
    const oldest = entries.at(-1)?.position ?? 1;
    const check = async (): Promise<unknown> => {
      const { problem } = await call<{ problem?: string }>('GET', '/audit/check');
      return problem ? notice(`The log is broken: ${problem}.`) : html`<p>No entry has been edited or cut.</p>`;
    };
    const rows = entries.map(({ position, atMs, actor, event, subject, note }) => [
      position,
      when(atMs),
      actor,
      sentence(event),
      html`<span class="muted" title=${subject ?? ''}>${subject?.replace(/^([0-9a-f]{8})-[0-9a-f-]{27}$/, '$1')}</span>`,
      note,
    ]);
    return html`<div class="row"><h1>Audit log</h1>
        ${button('Verify', () => this.confirm('Verify the log', 'This checks every entry against the chain.', 'Verify', check), 'primary')}</div>
      <section class="card">${table(['No.', 'When', 'Who', 'What', 'Subject', 'Note'], rows, 'There is no entry.')}</section>
      ${oldest > 1 ? html`<a href="#audit/${oldest}">Older entries</a>` : ''}`;
  }
}

const periods: [keyof Retention, string, string][] = [
  ['upheldDays', 'Clips of an upheld case', 'the decision'],
  ['captureDays', 'Face crops and embeddings of an attempt', 'its end'],
  ['recordDays', 'Attempts, flags and candidates', 'the end of the last attempt'],
];

export class RetentionScreen extends StaffView<Retention> {
  protected load(): Promise<Retention> {
    return call('GET', '/retention');
  }

  protected show(retention: Retention): TemplateResult {
    const change = (): unknown =>
      this.ask({
        title: 'Days to keep',
        confirm: 'Save',
        body: () => html`${periods.map(([name, what]) => field(what, name, 'number', retention[name]))}
          ${notice('Whatever is older than a new period is deleted at once.', 'warning')}`,
        submit: (fields) =>
          call('PUT', '/retention', Object.fromEntries(periods.map(([name]) => [name, Number(fields[name])]))),
      });
    const rows = [
      ['Undecided cases, and those held for appeal', 'Never expire', ''],
      ['Clips of a dismissed or cleared case', '14 days', 'the dismissal'],
      ...periods.map(([name, what, from]) => [what, `${retention[name]} days`, from]),
    ];
    return html`<div class="row"><h1>Retention</h1>${button('Change', change, 'primary')}</div>
      <section class="card">${table(['What', 'Kept for', 'Counted from'], rows, '')}</section>`;
  }
}
