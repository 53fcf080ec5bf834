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
  calendar: svg`<path d="M4 6h16v14H4zM4 10.5h16M8.5 3.5V7M15.5 3.5V7"/>`,
  bell: svg`<path d="M4.5 17.5 6.5 14v-4a5.5 5.5 0 0 1 11 0v4l2 3.5zM10.5 21h3"/>`,
  person: svg`<circle cx="12" cy="8" r="3.8"/><path d="M4.5 20.5c.8-4 3.6-5.8 7.5-5.8s6.7 1.8 7.5 5.8"/>`,
  face: svg`<path d="M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 9.5v1M15 9.5v1M9 15c1.7 1.5 4.3 1.5 6 0"/>`,
  screen: svg`<path d="M3.5 5h17v11h-17zM8.5 20h7M12 16v4"/>`,
  list: svg`<path d="M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.1M4.5 12h.1M4.5 17.5h.1"/>`,
  hand: svg`<path d="M8 13V6M11.7 11V3.5M15.3 11V4.5M19 8v7a6.5 6.5 0 0 1-11.8 3.7L4 13.5"/>`,
  message: svg`<path d="M4 5h16v11.5h-9L7 20v-3.5H4z"/>`,
  pause: svg`<path d="M8.5 5v14M15.5 5v14"/>`,
  door: svg`<path d="M11 4H5v16h6M10 12h10M16.5 8.5 20 12l-3.5 3.5"/>`,
};
export type IconName = keyof typeof shapes;

/** Decoration only: the words beside an icon carry its meaning. */
export function icon(name: IconName, size = 16): TemplateResult {
  return html`<svg aria-hidden="true" width=${size} height=${size} viewBox="0 0 24 24" fill="none"
    stroke="currentColor" stroke-width=${size > 20 ? 1.5 : 2} stroke-linecap="round" stroke-linejoin="round"
  >${shapes[name]}</svg>`;
}
