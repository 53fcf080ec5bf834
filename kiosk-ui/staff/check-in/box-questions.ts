import { html } from 'lit';
import type { Sitting } from '../../../protocol/staff.ts';
import type { PlanView } from '../../../protocol/staff-day.ts';
import { choice, seatTicks, tickedSeats } from '../fields.ts';
import { call } from '../hub-client.ts';
import { muted, notice } from '../parts.ts';
import type { Question } from '../question.ts';

export function opening({ sitting: { id: sitting, title, counts }, closedSeats, assignedSeats }: PlanView): Question {
  return {
    title: `Open boxes for ${title}`,
    confirm: 'Open',
    done: 'Candidates can check in.',
    body: () => html`${notice(counts.listed === 0 && 'The roster is empty, so every candidate will need an invigilator.', 'warning')}
      ${choice('Open them as', 'desk', [
        ['seat', 'Seats: candidates check in and sit there'],
        ['reception', 'Reception kiosks: they hand out seat codes'],
      ])}
      ${closedSeats.length > 0 ? seatTicks('Boxes', closedSeats, assignedSeats) : notice('No box is left to open. Close one, or have an admin enrol more.', 'warning')}`,
    submit: ({ desk }, form) => call('POST', '/check-in/open', { sitting, desk, seats: tickedSeats(form) }),
  };
}

export function closing({ title }: Sitting, openSeats: string[]): Question {
  return {
    title: `Close boxes for ${title}`,
    confirm: 'Close',
    body: () =>
      html`${muted('A check-in under way there ends. Whoever is seated sits on.')}${seatTicks('Boxes', openSeats)}`,
    submit: (_, form) => call('POST', '/check-in/close', { seats: tickedSeats(form) }),
  };
}

export function showingCode({ id, title }: Sitting): Question {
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
