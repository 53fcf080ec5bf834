import { html, nothing, type TemplateResult } from 'lit';
import { type IconName, icon } from '../components/icons.ts';
import type { Label } from './words.ts';

export function badge({ text, tone }: Label, name?: IconName): TemplateResult {
  return html`<span class="badge ${tone}">${name ? icon(name, 13) : nothing}${text}</span>`;
}
