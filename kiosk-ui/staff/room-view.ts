import { html, type TemplateResult } from 'lit';
import type { HidingMode } from '../../protocol/rules.ts';
import type { Invitation, RoomView, Sitting } from '../../protocol/staff.ts';
import { causes, nameOf, stateLabels } from '../proctor/words.ts';
import { watchLabels } from './check-in/words.ts';
import { call } from './hub-client.ts';
import {
  actions,
  button,
  choice,
  field,
  linkButton,
  notice,
  seatOrder,
  secret,
  sentence,
  table,
  tag,
  tick,
  when,
} from './parts.ts';
import { StaffView } from './staff-view.ts';

type Seat = RoomView['seats'][number];

/** Sittings, who is at which seat, and which proctors are invited. */
export class RoomScreen extends StaffView<RoomView> {
  protected load(): Promise<RoomView> {
    return call('GET', '/room');
  }

  protected show(room: RoomView): TemplateResult {
    const organises = this.account.role !== 'invigilator';
    return html`<div class="row"><h1>Sittings</h1>
        ${organises ? button('New sitting', () => this.#create(room), 'primary') : ''}</div>
      ${room.sittings.length === 0 ? html`<p class="card muted">There is no sitting yet. An officer or admin creates one.</p>` : ''}
      ${room.sittings.map((sitting) => this.#sitting(sitting, room, organises))}`;
  }

  #sitting(sitting: Sitting, room: RoomView, organises: boolean): TemplateResult {
    const seats = room.seats.filter((seat) => seat.sitting === sitting.id).sort((a, b) => seatOrder(a.seat, b.seat));
    const invitations = room.invitations.filter((invitation) => invitation.sitting === sitting.id);
    return html`<section class="card stack">
      <div class="row"><h2>${sitting.title} ${tag(`${sentence(sitting.hiding)} clips`, sitting.hiding === 'avatar' ? 'neutral' : 'warning')}
          ${sitting.clipsOnly ? tag('No live frames', 'neutral') : ''}</h2>
        ${organises ? linkButton('Roster', `#roster/${sitting.id}`) : ''}
        ${organises ? button('Invite a proctor', () => this.#invite(sitting)) : ''}
        ${button('Seat a candidate', () => this.#seat(sitting, room.freeSeats))}</div>
      ${table(
        ['Seat', 'Candidate', 'Student number', 'Pseudonym', 'State', 'Identity', ''],
        seats.map((seat) => this.#seatRow(seat)),
        'Nobody is seated.',
      )}
      ${invitations.map(
        (
          invitation,
        ) => html`<div class="row muted"><span class="grow">${invitation.proctor} may watch until ${when(invitation.expiresMs)}</span>
          ${organises ? button('Revoke', () => this.#revoke(invitation), 'quiet') : ''}</div>`,
      )}</section>`;
  }

  #seatRow({ seat, person, pseudonym, presence, identity, rules }: Seat): unknown[] {
    const { text, tone } = stateLabels[presence.state];
    const flag = (): unknown =>
      this.ask({
        title: `Flag seat ${seat}`,
        confirm: 'Flag now',
        body: () => html`<p class="muted">This seals the last 30 seconds. Proctors do not see your note.</p>
          <label>Note (optional)<input name="note" maxlength="1000" /></label>`,
        submit: (fields) => call('POST', `/seats/${seat}/flag`, fields).then(() => html`<p>The seat is flagged.</p>`),
      });
    const finish = (): unknown =>
      this.confirm(`Finish at seat ${seat}`, 'Monitoring stops. Flags stay open to review.', 'Finish', () =>
        call('DELETE', `/seats/${seat}`),
      );
    return [
      html`<strong>${seat}</strong>`,
      person.name || 'Unnamed',
      person.studentId,
      nameOf(pseudonym),
      html`${tag(text, tone)} <span class="muted">${presence.cause && causes[presence.cause]}</span>
        ${rules.detectorsOff.length > 0 ? tag('Accommodations', 'accent') : ''}`,
      tag(watchLabels[identity].text, watchLabels[identity].tone),
      actions(this.account.role !== 'admin' && button('Flag by hand', flag), button('Finish', finish, 'quiet')),
    ];
  }

  #create({ hidingWarnings }: RoomView): unknown {
    return this.ask({
      title: 'New sitting',
      confirm: 'Create',
      body: ({ hiding = 'avatar' }) => html`${field('Title, which proctors see', 'title')}
        ${choice('How flagged clips are hidden', 'hiding', [
          ['avatar', 'Avatar: no camera pixel (recommended)'],
          ['mask', 'White mask, real eyes'],
          ['blur', 'Blur, real eyes'],
        ])}
        ${notice(hidingWarnings[hiding as HidingMode], 'warning')}
        ${tick('Paper and books are allowed', 'paperAllowed')} ${tick('Clips only: proctors get no live frames', 'clipsOnly')}`,
      async submit(fields): Promise<void> {
        await call('POST', '/sittings', {
          ...fields,
          paperAllowed: 'paperAllowed' in fields,
          clipsOnly: 'clipsOnly' in fields,
        });
      },
    });
  }

  #seat({ id: sitting, title }: Sitting, freeSeats: string[]): unknown {
    return this.ask({
      title: `Seat a candidate in ${title}`,
      confirm: 'Seat',
      body: () => html`${notice(freeSeats.length === 0 ? 'No seat is free. An admin enrols more under Boxes.' : '', 'warning')}
        ${field('Student number', 'studentId')} ${field('Name', 'name')} ${choice(
          'Seat',
          'seat',
          freeSeats.map((seat) => [seat, seat]),
        )}`,
      submit: async ({ seat, ...candidate }) => void (await call('POST', '/seats', { sitting, seat, candidate })),
    });
  }

  #invite({ id, title }: Sitting): unknown {
    return this.ask({
      title: `Invite a proctor to ${title}`,
      confirm: 'Invite',
      body: () => html`${field("Proctor's name", 'proctor')} ${field('Hours of access', 'hours', 'number', 12)}`,
      async submit({ proctor, hours }): Promise<TemplateResult> {
        const { link } = await call<{ link: string }>('POST', '/invitations', {
          sittings: [id],
          proctor,
          hours: Number(hours),
        });
        return secret('Send this link to the proctor. It is shown only now.', link);
      },
    });
  }

  #revoke({ id, proctor }: Invitation): unknown {
    return this.confirm(`Revoke ${proctor}`, 'Their link stops working at once.', 'Revoke', () =>
      call('DELETE', `/invitations/${id}`),
    );
  }
}
