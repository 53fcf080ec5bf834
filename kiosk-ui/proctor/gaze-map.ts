import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { type Look, screenSteps, secondsIn } from './gaze.ts';

const plot = { width: 200, height: 170 };
const screen = { x: 62, y: 54, width: 76, height: 48 };
/** Gaze beyond the plot is pinned this far inside its edge. */
const edge = 14;

export const gazeMapStyles = css`
  .gaze { display: flex; flex-direction: column; font-size: 12px; text-align: center; }
  .gaze svg { flex: 1; width: 100%; min-height: 0; }
  .gaze figcaption { padding: 0 6px 8px; color: var(--muted); }
  .gaze rect { fill: var(--raised); stroke: var(--muted); }
  .gaze text { fill: var(--muted); font-size: 10px; }
  .gaze polyline { fill: none; stroke: var(--muted); stroke-linejoin: round; opacity: 0.45; }
  .gaze circle { fill: var(--tone); opacity: 0.7; }
  .gaze .now { fill: none; stroke: var(--text); stroke-width: 2; opacity: 1; }
`;

/** Seen from the camera's side, as the clip is, so that the ring moves the way the eyes do. */
function placeOf({ x, y }: Look): [number, number] {
  const pin = (at: number, size: number): number => Math.min(size - edge, Math.max(edge, at));
  return [
    pin(screen.x + screen.width * (1 - x / screenSteps), plot.width),
    pin(screen.y + (screen.height * y) / screenSteps, plot.height),
  ];
}

/** Where the candidate looked during a clip. A spot grows with the time spent on it, and a ring marks `seconds`. */
export function gazeMap(looks: Look[], seconds: number): TemplateResult {
  const spots = new Map<string, Look[]>();
  for (const look of looks) spots.set(String(placeOf(look)), [...(spots.get(String(placeOf(look))) ?? []), look]);
  const circle = (look: Look, radius: number, style: string): TemplateResult =>
    svg`<circle class=${style} cx=${placeOf(look)[0]} cy=${placeOf(look)[1]} r=${radius}></circle>`;
  const now = looks.find(({ from, to }) => from <= seconds && seconds < to);
  const off = secondsIn(looks.filter(({ isOff }) => isOff));
  const summary = off > 0 ? `Off the screen for ${off.toFixed(1)} s` : 'On the screen when seen';
  return html`<figure class="pane gaze">
    <svg role="img" aria-label="Gaze plot" viewBox="0 0 ${plot.width} ${plot.height}">
      <rect x=${screen.x} y=${screen.y} width=${screen.width} height=${screen.height} rx="4"></rect>
      <text x="8" y="16">their right</text>
      <text x=${plot.width - 8} y="16" text-anchor="end">their left</text>
      <text x=${plot.width / 2} y=${screen.y - 5} text-anchor="middle">screen</text>
      <polyline points=${looks.map(placeOf).join(' ')}></polyline>
      ${[...spots.values()].map((here) =>
        circle(here[0], Math.min(10, 2 + 3 * Math.sqrt(secondsIn(here))), here[0].isOff ? 'warning' : 'accent'),
      )}
      ${now ? circle(now, 11, 'now') : nothing}
    </svg>
    <figcaption>${looks.length > 0 ? summary : 'No gaze in this clip'}</figcaption>
  </figure>`;
}
