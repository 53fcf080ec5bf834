import { css, html, type TemplateResult } from 'lit';
import { type IconName, icon } from './icons.ts';

export const placeholderStyles = css`
  .placeholder {
    display: grid; place-content: center; justify-items: center; gap: 2px; height: 100%; padding: 12px;
    color: var(--muted); font-size: 13px; text-align: center;
  }
  .placeholder svg { margin-bottom: 6px; color: var(--tone, var(--muted)); }
  .placeholder strong { color: var(--tone, var(--text)); font-size: 15px; font-weight: 600; }
  .placeholder span { max-width: 40ch; }
`;

/** Fills the place of something that is not there, and says why. */
export function placeholder(name: IconName, title: string, detail: string, tone = ''): TemplateResult {
  return html`<p class="placeholder ${tone}">${icon(name, 28)}<strong>${title}</strong> <span>${detail}</span></p>`;
}
