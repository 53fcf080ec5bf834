import { html } from 'lit';
import type { SittingProgress } from '../../../protocol/staff-checkin.ts';
import { call } from '../hub-client.ts';
import { choice, notice, seatOrder, ticked, ticks } from '../parts.ts';
import type { Question } from '../staff-view.ts';

const boxTicks = (seats: string[]): unknown =>
  ticks(
    'Boxes',
    'seats',
    [...seats].sort(seatOrder).map((seat) => [seat, seat]),
  );

function chosenIn(form: FormData): string[] {
  const seats = ticked(form, 'seats');
  if (seats.length === 0) throw new Error('No box is ticked. Tick at least one.');
  return seats;
}

export function opening({ id: sitting, title, listed }: SittingProgress, closedSeats: string[]): Question {
  return {
    title: `Open boxes for ${title}`,
    confirm: 'Open',
    body: () => html`${notice(listed === 0 ? 'The roster is empty, so every candidate will need an invigilator.' : '', 'warning')}
      ${choice('Open them as', 'desk', [
        ['seat', 'Seats: candidates check in and sit there'],
        ['reception', 'Reception kiosks: they hand out seat codes'],
      ])}
      ${closedSeats.length > 0 ? boxTicks(closedSeats) : notice('No box is left to open. Close one, or have an admin enrol more.', 'warning')}`,
    submit: ({ desk }, form) => call('POST', '/check-in/open', { sitting, desk, seats: chosenIn(form) }),
  };
}

export function closing({ title }: SittingProgress, openSeats: string[]): Question {
  return {
    title: `Close boxes for ${title}`,
    confirm: 'Close',
    body: () =>
      html`<p class="muted">A check-in under way there ends. Whoever is seated sits on.</p>${boxTicks(openSeats)}`,
    submit: (_, form) => call('POST', '/check-in/close', { seats: chosenIn(form) }),
  };
}

export function showingCode({ id, title }: SittingProgress): Question {
  return {
    title: `Offline code for ${title}`,
    confirm: 'Show the code',
    body: () =>
      html`<p class="muted">Typed at a seat, it admits a candidate while the hub is down. Showing it is logged.</p>`,
    async submit() {
      const { code } = await call<{ code: string }>('POST', `/sittings/${id}/offline-code`);
      return html`<code class="code">${code}</code>
        <p class="muted">Write it down now: this page goes down with the hub. Keep it from candidates.</p>`;
    },
  };
}
