import { html, type TemplateResult } from 'lit';
import { type BoxStanding, searchable, seatOrder } from '../../../protocol/staff.ts';
import { field } from '../fields.ts';
import { call } from '../hub-client.ts';
import {
  actions,
  dayOf,
  emptyCard,
  heading,
  pager,
  searchBox,
  secret,
  type Tone,
  table,
  tabs,
  tag,
  tallied,
} from '../parts.ts';
import { confirmation, type Question } from '../question.ts';
import { StaffView } from '../staff-view.ts';

const boxesPerPage = 50;
const tones = { Connected: 'good', Offline: 'warning', Expired: 'danger', Revoked: 'neutral' } satisfies Record<
  string,
  Tone
>;

function stateOf({ revoked, expiresMs, connected }: BoxStanding): keyof typeof tones {
  if (revoked) return 'Revoked';
  if (expiresMs < Date.now()) return 'Expired';
  return connected ? 'Connected' : 'Offline';
}

const enrolling: Question = {
  title: 'Enrol a box',
  confirm: 'Make a token',
  body: () => field('Seat, such as A12', 'seat', { hint: 'The new box replaces any that has this seat now.' }),
  async submit(fields): Promise<TemplateResult> {
    const { token, minutes } = await call<{ token: string; minutes: number }>('POST', '/boxes', fields);
    return secret(`Run this on the box within ${minutes} minutes. It works once.`, `invigil enrol ${token}`);
  },
};

const revoking = (seat: string): Question => ({
  ...confirmation(`Revoke seat ${seat}`, 'The box is cut off at once, and needs a new token.', 'Revoke', () =>
    call('DELETE', `/boxes/${seat}`),
  ),
  grave: true,
  done: `Seat ${seat} is revoked.`,
});

export class BoxesScreen extends StaffView<BoxStanding[]> {
  protected async load(): Promise<BoxStanding[]> {
    return (await call<BoxStanding[]>('GET', '/boxes')).sort((a, b) => seatOrder(a.seat, b.seat));
  }

  protected show(boxes: BoxStanding[]): TemplateResult {
    const about = 'The computer at each seat. Name them by row and number, as A12, and the room map draws the rows.';
    return html`${heading(
      'Boxes',
      about,
      this.asking('Enrol a box', () => enrolling, 'primary'),
    )}
      ${boxes.length > 0 ? this.#list(boxes) : emptyCard('screen', 'No box is enrolled yet', 'Enrol a box gives the command to run on one.')}`;
  }

  #list(boxes: BoxStanding[]): TemplateResult {
    const { search = '', state: chosen = '', page: wanted } = this.filters;
    const inState = (state: string): BoxStanding[] =>
      boxes.filter((box) => searchable(box.seat).includes(searchable(search)) && (!state || stateOf(box) === state));
    const addressOf = (state: string): string => this.addressWith({ search, state });
    const links = ['', ...Object.keys(tones)].map((state): [string, string] => [
      addressOf(state),
      tallied(state || 'All', inState(state).length),
    ]);
    const found = inState(chosen);
    const page = Math.max(0, Math.min(Math.trunc(Number(wanted)) || 0, Math.ceil(found.length / boxesPerPage) - 1));
    const rows = found
      .slice(page * boxesPerPage, (page + 1) * boxesPerPage)
      .map((box) => [
        html`<strong>${box.seat}</strong>`,
        tag(stateOf(box), tones[stateOf(box)]),
        dayOf(box.expiresMs),
        actions(!box.revoked && this.asking('Revoke', () => revoking(box.seat), 'quiet', box.seat)),
      ]);
    return html`<section class="card stack">
      <div class="row">${searchBox((text) => this.narrow({ search: text }), 'Seat', search)}
        <div class="grow">${tabs('Boxes', links, addressOf(chosen), 'pills')}</div>
        ${pager(page, boxesPerPage, found.length, (to) => this.narrow({ page: String(to) }))}</div>
      ${table(['Seat', 'State', 'Certificate ends', ''], rows, 'No box fits.')}</section>`;
  }
}
