import { css, html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { searchable, seatOrder } from '../../../protocol/staff.ts';
import type { RoomView } from '../../../protocol/staff-day.ts';
import { icon } from '../../components/icons.ts';
import { call } from '../hub-client.ts';
import {
  ago,
  clockOf,
  dotted,
  emptyCard,
  figures,
  linkButton,
  muted,
  notice,
  searchBox,
  section,
  spanOf,
} from '../parts.ts';
import { SittingView } from '../sittings/sitting-view.ts';
import { logList } from './log-list.ts';
import { ending, grantingTime, messaging, noting, pausing, recordingTimeLost } from './room-questions.ts';
import { seatMap, seatMapStyles } from './seat-map.ts';
import { type PanelHost, remedy, seatPanel } from './seat-panel.ts';
import { needingAttention, type ShownSeat, showSeat } from './seat-state.ts';

const logShown = 30;

function clockFigure({ sitting: { startsAt, roomEndsAt, pausedSinceMs, phase }, nowMs }: RoomView): [string, string][] {
  if (phase === 'after') return [];
  if (startsAt && startsAt * 1000 > nowMs) return [['Starts in', spanOf(startsAt * 1000 - nowMs)]];
  if (!roomEndsAt) return [];
  const leftMs = roomEndsAt * 1000 - (pausedSinceMs ?? nowMs);
  return [['Time left', leftMs > 0 ? spanOf(leftMs) : 'None']];
}

/** The room while it sits: a map of every seat, and beside it those that need someone. */
export class RoomScreen extends SittingView<RoomView> implements PanelHost {
  static override styles = [
    ...SittingView.styles,
    seatMapStyles,
    css`
      .split { grid-template-areas: 'map side'; }
      .side { grid-area: side; }
      .floor { grid-area: map; }
      .panel { gap: 12px; }
      .panel:focus-visible { outline: none; }
      .acts { display: grid; grid-template-columns: 1fr 1fr; gap: 6px; }
      .needs { max-height: max(240px, 100vh - 340px); margin: -4px; padding: 4px; overflow: auto; }
      .needs > li { display: flex; gap: 8px; align-items: center; }
      .needs li button.place { flex: 1; min-width: 0; justify-content: start; gap: 10px; padding: 0; border: 0; background: none; text-align: left; white-space: normal; }
      .place > span:first-child {
        display: grid; flex: none; place-items: center; min-width: 38px; max-width: 90px; padding: 4px; border-radius: 6px; font-size: 12px; font-weight: 600;
        background: color-mix(in srgb, var(--tone) 15%, transparent); color: var(--tone);
      }
      .place small { display: block; color: var(--muted); font-size: 12px; font-weight: 400; }
      .figures { gap: 8px 28px; }
      @media (max-width: 1100px) { .split { grid-template-areas: 'side' 'map'; } }
    `,
  ];
  protected readonly tabName = 'room';
  #selected: string | undefined;
  #search = '';

  /** The focus follows into the seat's panel, and comes back to its tile. */
  async select(seat: string | undefined): Promise<void> {
    const tile = this.renderRoot.querySelector<HTMLElement>('.map [aria-pressed=true]');
    this.#selected = seat;
    this.requestUpdate();
    await this.updateComplete;
    (seat ? this.renderRoot.querySelector<HTMLElement>('.panel') : tile)?.focus({ preventScroll: innerWidth > 1100 });
  }

  protected load(): Promise<RoomView> {
    return call('GET', `${this.path}/room`);
  }

  protected buttons({ sitting }: RoomView): unknown[] {
    const resume = (): Promise<null> => call('DELETE', `${this.path}/pause`);
    const isLive = sitting.phase === 'during';
    return [
      isLive && this.asking('Announce', () => messaging({ sitting })),
      sitting.pausedSinceMs
        ? this.doing('Resume the room', resume, 'The room carries on.', 'primary')
        : isLive && this.asking('Pause the room', () => pausing(sitting)),
      isLive && this.asking('End the sitting', () => ending(sitting)),
      sitting.phase === 'before' && linkButton('Open check-in', `#plan/${sitting.id}`, 'primary'),
    ];
  }

  protected content(view: RoomView): TemplateResult {
    const { sitting, log, nowMs } = view;
    const seats = view.seats.map((seat) => showSeat(seat, view)).sort((a, b) => seatOrder(a.seat, b.seat));
    const selected = seats.find(({ seat }) => seat === this.#selected);
    const target = { sitting };
    const since = sitting.pausedSinceMs;
    const paused =
      since &&
      `The room has been paused since ${clockOf(since)} (${spanOf(nowMs - since)}). The exam platform's own timer is separate, and runs on.`;
    const roomActs = html`<div class="acts compact">${this.asking('Extra time for all', () => grantingTime(target))}
      ${this.asking('Time lost by all', () => recordingTimeLost(target))}${this.asking('Room incident', () => noting(target))}
      ${linkButton('Arrivals', `#roster/${sitting.id}/absent`)}</div>`;
    return html`${notice(paused, 'warning')}<div class="split">
      <div class="side" @keydown=${({ key }: KeyboardEvent) => key === 'Escape' && this.#selected && this.select(undefined)}>
        <div class="stack">${selected ? seatPanel(this, view, selected) : nothing}${this.#needs(seats, view)}
          ${section('The whole room', [], roomActs)}</div></div>
      <div class="floor stack">${seats.length > 0 ? this.#map(view, seats) : emptyCard('screen', 'This room has no seat', 'An admin enrols each seat under Boxes.')}
        ${section('Log', [], log.length > 0 ? logList(log.slice(0, logShown)) : muted('Nothing has been recorded.'))}</div></div>`;
  }

  #map(view: RoomView, seats: ShownSeat[]): TemplateResult {
    const { counts } = view.sitting;
    const wanted = searchable(this.#search);
    const fits = ({ seat, occupant, expected }: ShownSeat): boolean => {
      const person = occupant?.person ?? expected;
      return searchable(
        dotted(seat, person?.name, person?.studentId, occupant?.pseudonym.replaceAll('-', ' ')),
      ).includes(wanted);
    };
    const search = (text: string): void => {
      this.#search = text;
      this.requestUpdate();
    };
    const awaited = Math.max(0, counts.listed - counts.seated - counts.finished - counts.noShows);
    const found = wanted ? new Set(seats.filter(fits).map(({ seat }) => seat)) : null;
    return html`<section class="card stack" aria-label="Room map">
      <div class="row">${figures(...clockFigure(view), ['Seated', counts.seated], ['Finished', counts.finished], ['Awaited', awaited])}
        <span class="grow"></span>${searchBox(search, 'Name or pseudonym')}</div>
      ${seatMap(seats, { selected: this.#selected, found, select: (seat) => this.select(seat) })}</section>`;
  }

  #needs(seats: ShownSeat[], { nowMs, log }: RoomView): TemplateResult {
    const needy = needingAttention(seats);
    const item = (shown: ShownSeat): TemplateResult => {
      const { seat, state, words, sinceMs, occupant } = shown;
      return html`<li class="compact ${state.tone}"><button type="button" class="place" @click=${() => this.select(seat)}>
          <span>${seat}${state.icon && icon(state.icon, 14)}</span>
          <span>${state.text}<small>${dotted(words || occupant?.person.name, sinceMs !== null && ago(sinceMs, nowMs))}</small></span></button>
        ${remedy(this, shown)}</li>`;
    };
    const atSeats = new Set(seats.flatMap(({ open }) => open));
    const waits = log.some(
      (entry) => entry.kind === 'proctor-message' && entry.untilMs === null && !atSeats.has(entry),
    );
    const quiet = !waits && html`<p class="toned good">${icon('check')} No seat needs you.</p>`;
    return section(
      html`<span role="status">Needs you${needy.length > 0 ? ` · ${needy.length}` : ''}</span>`,
      [],
      waits &&
        html`<p class="toned warning">A proctor wrote about someone who has left. <a href="#calls">Read it</a></p>`,
      needy.length > 0 ? html`<ul class="list needs">${repeat(needy, ({ seat }) => seat, item)}</ul>` : quiet,
    );
  }
}
