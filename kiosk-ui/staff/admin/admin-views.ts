import { html, type TemplateResult } from 'lit';
import type { Retention } from '../../../protocol/cases.ts';
import { type AuditEntry, type BoxStanding, seatOrder } from '../../../protocol/staff.ts';
import { field } from '../fields.ts';
import { call } from '../hub-client.ts';
import { actions, dayOf, heading, linkButton, notice, secret, sentence, table, tag, when } from '../parts.ts';
import { confirmation, type Question } from '../question.ts';
import { StaffView } from '../staff-view.ts';

export class BoxesScreen extends StaffView<BoxStanding[]> {
  protected load(): Promise<BoxStanding[]> {
    return call('GET', '/boxes');
  }

  protected show(boxes: BoxStanding[]): TemplateResult {
    const revoke = (seat: string): Question =>
      confirmation(`Revoke seat ${seat}`, 'The box is cut off at once, and needs a new token.', 'Revoke', () =>
        call('DELETE', `/boxes/${seat}`),
      );
    const rows = boxes
      .toSorted((a, b) => seatOrder(a.seat, b.seat))
      .map(({ seat, expiresMs, revoked, connected }) => [
        html`<strong>${seat}</strong>`,
        revoked || expiresMs < Date.now() ? tag(revoked ? 'Revoked' : 'Expired', 'danger') : tag('Enrolled', 'good'),
        connected ? 'Connected' : html`<span class="muted">Offline</span>`,
        dayOf(expiresMs),
        actions(!revoked && this.asking('Revoke', () => revoke(seat), 'quiet', seat)),
      ]);
    return html`${heading(
      'Boxes',
      'The computer at each seat. Name them by row and number, as A12, and the room map draws the rows.',
      this.asking('Enrol a box', () => this.#enrol(), 'primary'),
    )}
      <section class="card">${table(['Seat', 'Standing', 'Link', 'Certificate ends', ''], rows, 'No box is enrolled yet.')}</section>`;
  }

  #enrol(): Question {
    return {
      title: 'Enrol a box',
      confirm: 'Make a token',
      body: () => field('Seat, such as A12', 'seat'),
      async submit(fields): Promise<TemplateResult> {
        const { token, minutes } = await call<{ token: string; minutes: number }>('POST', '/boxes', fields);
        return secret(`Run this on the box within ${minutes} minutes. It works once.`, `invigil enrol ${token}`);
      },
    };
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
    return html`${heading(
      'Audit log',
      'Who did what, newest first. Each entry is chained to the one before.',
      this.asking(
        'Verify',
        () => confirmation('Verify the log', 'This checks every entry against the chain.', 'Verify', check),
        'primary',
      ),
    )}
      <section class="card">${table(['No.', 'When', 'Who', 'What', 'Subject', 'Note'], rows, 'There is no entry.')}</section>
      ${actions(this.detail && linkButton('Newest entries', '#audit'), oldest > 1 && linkButton('Older entries', `#audit/${oldest}`))}`;
  }
}

const periods: [keyof Retention, string, string][] = [
  ['upheldDays', 'Clips of an upheld case', 'the decision'],
  ['captureDays', 'Face crops and embeddings of an attempt', 'its end'],
  ['recordDays', "Attempts, flags, sittings' logs and candidates", 'the end of the last attempt'],
];

export class RetentionScreen extends StaffView<Retention> {
  protected load(): Promise<Retention> {
    return call('GET', '/retention');
  }

  protected show(retention: Retention): TemplateResult {
    const change = (): Question => ({
      title: 'Days to keep',
      confirm: 'Save',
      body: () => html`${periods.map(([name, what]) => field(what, name, { type: 'number', value: retention[name], min: 1, max: 3650 }))}
          ${notice('Whatever is older than a new period is deleted at once.', 'warning')}`,
      submit: (fields) =>
        call('PUT', '/retention', Object.fromEntries(periods.map(([name]) => [name, Number(fields[name])]))),
    });
    const rows = [
      ['Undecided cases, and those held for appeal', 'Never expire', ''],
      ['Clips of a dismissed or cleared case', '14 days', 'the dismissal'],
      ...periods.map(([name, what, from]) => [what, `${retention[name]} days`, from]),
    ];
    return html`${heading('Retention', 'The hub deletes each of these by itself when its time is up.', this.asking('Change', change, 'primary'))}
      <section class="card">${table(['What', 'Kept for', 'Counted from'], rows, '')}</section>`;
  }
}
