import { html, svg, type TemplateResult } from 'lit';

const shapes = {
  logo: svg`<path d="M12 2.5 4.5 5.5v6c0 4.6 3 8.2 7.5 10 4.5-1.8 7.5-5.4 7.5-10v-6z"/><circle cx="12" cy="11.5" r="2.6"/>`,
  check: svg`<path d="m5 12.5 4.5 4.5L19 7.5"/>`,
  cross: svg`<path d="m6 6 12 12M18 6 6 18"/>`,
  flag: svg`<path d="M6 21V4h12l-3 4.5 3 4.5H6"/>`,
  alert: svg`<path d="M12 4 3 19.5h18zM12 10v4M12 17v.1"/>`,
  cameraOff: svg`<path d="M3 7h12v10H3zM15 11l6-3.5v9L15 13M3 3l17 18"/>`,
  clock: svg`<circle cx="12" cy="12" r="8.5"/><path d="M12 7.5V12l3 2"/>`,
  wall: svg`<path d="M4 5h7v6H4zM14 5h7v6h-7zM4 14h7v6H4zM14 14h7v6h-7z"/>`,
  lock: svg`<path d="M5.5 10.5h13v10h-13zM8.5 10.5V7a3.5 3.5 0 0 1 7 0v3.5"/>`,
};
export type IconName = keyof typeof shapes;

/** Decoration only: the words beside an icon carry its meaning. */
export function icon(name: IconName, size = 16): TemplateResult {
  return html`<svg aria-hidden="true" width=${size} height=${size} viewBox="0 0 24 24" fill="none"
    stroke="currentColor" stroke-width=${size > 20 ? 1.5 : 2} stroke-linecap="round" stroke-linejoin="round"
  >${shapes[name]}</svg>`;
}
