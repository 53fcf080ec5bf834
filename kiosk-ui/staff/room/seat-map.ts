import { css, html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';

import { icon } from '../../components/icons.ts';
import { dotted } from '../parts.ts';
import { type ShownSeat, seatStates, stateNames } from './seat-state.ts';

/** More in a row would be too small to press on a laptop. */
const mostInRow = 20;

export const seatMapStyles = css`
  .map { display: grid; gap: 4px; grid-template-columns: repeat(var(--columns), minmax(32px, 132px)); padding: 4px; margin: -4px; overflow-x: auto; }
  .map button {
    container-type: inline-size; display: flex; flex-direction: column; gap: 1px; height: clamp(40px, 5.4vh, 64px); padding: 0;
    border-color: transparent; border-radius: 6px; background: color-mix(in srgb, var(--tone) 13%, var(--surface)); color: var(--tone);
    font-size: clamp(11px, 0.7vw, 13px); font-weight: 600; line-height: 1.2;
  }
  .map.roomy button { height: 76px; font-size: 14px; }
  .map button > * { flex: none; max-width: 94%; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .map .first { grid-column-start: 1; }
  .map .neutral { border-color: var(--line); background: none; }
  .map .urgent { background: var(--tone); color: var(--on-colour); }
  .map .unfound { border-color: transparent; background: none; color: var(--muted); }
  .map .found, .map [aria-pressed='true'] { box-shadow: 0 0 0 2px var(--text); }
  .map small { display: none; color: var(--text); font-size: 12px; font-weight: 400; }
  .map .urgent small { color: inherit; }
  @container (min-width: 88px) { .map.roomy small { display: block; } }
  .key { display: flex; gap: 6px; flex-wrap: wrap; }
`;

/** Seats that share all but their last number, as A1 and A12 do, are one row of the room. */
const rowOf = (seat: string): string => seat.replace(/\d+$/, '');

/** The arrow keys move over the map as it is drawn, so that Tab passes it in one press. */
function moveFocus(event: KeyboardEvent): void {
  const steps: Record<string, [number, number]> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
  };
  const step = steps[event.key];
  if (!step) return;
  event.preventDefault();
  const tiles = [...(event.currentTarget as Element).querySelectorAll('button')];
  const from = event.target as HTMLButtonElement;
  const [across, down] = step;
  const distance = (tile: HTMLElement): number =>
    1000 * Math.abs(tile.offsetTop - from.offsetTop) + Math.abs(tile.offsetLeft - from.offsetLeft);
  const beyond = tiles.filter((tile) => Math.sign(tile.offsetTop - from.offsetTop) === down);
  (across ? tiles[tiles.indexOf(from) + across] : beyond.sort((a, b) => distance(a) - distance(b))[0])?.focus();
}

export interface MapOptions {
  selected: string | undefined;
  /** Null when nothing is searched for. */
  found: ReadonlySet<string> | null;
  select(seat: string): void;
}

/** `seats` are in order. */
export function seatMap(seats: readonly ShownSeat[], { selected, found, select }: MapOptions): TemplateResult {
  const lengths = new Map<string, number>();
  for (const { seat } of seats) lengths.set(rowOf(seat), (lengths.get(rowOf(seat)) ?? 0) + 1);
  const longest = Math.max(...lengths.values());
  // Names that follow no pattern are simply laid side by side.
  const hasRows = lengths.size <= seats.length / 2;
  const columns = Math.min(mostInRow, hasRows ? longest : Math.max(8, Math.ceil(Math.sqrt(2 * seats.length))));
  const stop = selected ?? seats[0].seat;
  const tile = ({ seat, state, occupant, expected }: ShownSeat, at: number): TemplateResult => {
    const who = (occupant?.person ?? expected)?.name;
    const label = dotted(seat, who, state.text);
    const isFirst = hasRows && (at === 0 || rowOf(seats[at - 1].seat) !== rowOf(seat));
    const search = found && (found.has(seat) ? 'found' : 'unfound');
    return html`<button type="button" class="${state.tone} ${state.urgent ? 'urgent' : ''} ${isFirst ? 'first' : ''} ${search}"
      tabindex=${seat === stop ? 0 : -1} aria-pressed=${seat === selected} aria-label=${label} title=${label} @click=${() => select(seat)}>
      <span>${seat}</span>${state.icon ? icon(state.icon, 14) : nothing} <small>${who}</small></button>`;
  };
  const key = stateNames.map((name) => {
    const [{ text, tone, icon: shape }, number] = [seatStates[name], seats.filter((seat) => seat.name === name).length];
    return number > 0
      ? html`<li class="badge ${tone}">${shape ? icon(shape, 12) : nothing}${text} ${number}</li>`
      : nothing;
  });
  return html`<div class="map ${seats.length <= 48 ? 'roomy' : ''}" role="toolbar" aria-label="Seats" .style=${`--columns: ${columns}`}
      @keydown=${moveFocus}>${repeat(seats, ({ seat }) => seat, tile)}</div>
    <ul class="key" aria-label="Seats in each state">${key}</ul>`;
}
