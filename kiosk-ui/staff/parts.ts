import { html, nothing, type TemplateResult } from 'lit';
import { ifDefined } from 'lit/directives/if-defined.js';
import { type IconName, icon } from '../components/icons.ts';
import { placeholder } from '../components/placeholder.ts';
import type { Label } from '../proctor/words.ts';

export type Tone = Label['tone'];

const formats = {
  moment: new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'medium' }),
  day: new Intl.DateTimeFormat('en-GB', { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' }),
  clock: new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' }),
};

export const when = (ms: number): TemplateResult => html`<time>${formats.moment.format(ms)}</time>`;
export const dayOf = (ms: number): string => formats.day.format(ms);
export const clockOf = (ms: number): string => formats.clock.format(ms);

export function spanOf(ms: number): string {
  const minutes = Math.max(0, Math.floor(ms / 60_000));
  if (minutes < 60) return minutes < 1 ? 'under a minute' : `${minutes} min`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const ago = (ms: number, nowMs = Date.now()): string =>
  nowMs - ms < 60_000 ? 'Just\u00a0now' : `${spanOf(nowMs - ms)} ago`;

export const tag = (text: string, tone: Tone): TemplateResult => html`<span class="badge ${tone}">${text}</span>`;
export const labelled = ({ text, tone }: Label): TemplateResult => tag(text, tone);
export const muted = (words: unknown): TemplateResult => html`<p class="muted">${words}</p>`;
/** `clip-opened` reads as "Clip opened". */
export const sentence = (name: string): string =>
  name.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number.toLocaleString('en-GB')} ${number === 1 ? one : many}`;
export const tallied = (title: string, number: number): string => `${title} · ${number.toLocaleString('en-GB')}`;
export const dotted = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

export function notice(words: unknown, tone: Tone = 'danger'): TemplateResult | typeof nothing {
  return words ? html`<p class="notice ${tone}" role="alert">${icon('alert')}<span>${words}</span></p>` : nothing;
}

/** `about` tells apart, for a screen reader, buttons that have the same words. */
export function button(text: string, onClick: (event: Event) => unknown, kind = '', about?: string): TemplateResult {
  return html`<button type="button" class=${kind} aria-description=${ifDefined(about)} @click=${onClick}>${text}</button>`;
}

export const linkButton = (text: string, href: string, kind = ''): TemplateResult =>
  html`<a class="button ${kind}" href=${href}>${text}</a>`;

/** What is not offered keeps its place, so that the focus does not pass to a neighbour when it comes. */
const offered = (parts: unknown[]): unknown[] => parts.map((part) => part || nothing);

export const actions = (...buttons: unknown[]): TemplateResult => html`<div class="row">${offered(buttons)}</div>`;

/** The top of a screen. */
export function heading(title: unknown, about: unknown, ...buttons: unknown[]): TemplateResult {
  return html`<header class="row"><div class="grow"><h1>${title}</h1>${muted(about)}</div>${offered(buttons)}</header>`;
}

/** A titled card, with its buttons at the top right. */
export function section(title: unknown, buttons: unknown[], ...content: unknown[]): TemplateResult {
  return html`<section class="card stack"><div class="row"><h2>${title}</h2>${offered(buttons)}</div>${offered(content)}</section>`;
}

export const emptyCard = (name: IconName, title: string, detail: string, tone = ''): TemplateResult =>
  html`<div class="card empty">${placeholder(name, title, detail, tone)}</div>`;

export function tabs(
  label: string,
  links: [href: string, text: unknown][],
  current: string,
  kind = '',
): TemplateResult {
  return html`<nav class="tabs ${kind}" aria-label=${label}>${links.map(
    ([href, text]) => html`<a href=${href} aria-current=${href === current ? 'page' : 'false'}>${text}</a>`,
  )}</nav>`;
}

export function figures(...entries: [label: string, value: number | string][]): TemplateResult {
  return html`<dl class="figures">${entries.map(
    ([label, value]) => html`<div><dt>${label}</dt><dd>${value.toLocaleString('en-GB')}</dd></div>`,
  )}</dl>`;
}

/** Those with no value are left out. */
export function facts(...entries: [label: string, value: unknown][]): TemplateResult {
  return html`<dl class="facts">${entries.map(([label, value]) => (value ? html`<dt>${label}</dt><dd>${value}</dd>` : nothing))}</dl>`;
}

export function searchBox(
  onSearch: (text: string) => unknown,
  hint = 'Name or student number',
  value = '',
): TemplateResult {
  return html`<input type="search" aria-label="Search" placeholder=${hint} value=${value}
    @input=${({ target }: Event) => onSearch((target as HTMLInputElement).value)} />`;
}

/** Both buttons keep their places at either end, so that the focus is not lost. Nothing when one page has all. */
export function pager(page: number, perPage: number, total: number, turnTo: (page: number) => unknown): unknown {
  if (total <= perPage) return nothing;
  const [first, last, all] = [page * perPage + 1, Math.min(total, (page + 1) * perPage), total].map((number) =>
    number.toLocaleString('en-GB'),
  );
  const turning = (text: string, to: number): TemplateResult => {
    const exists = to >= 0 && to * perPage < total;
    return html`<button type="button" aria-disabled=${!exists} @click=${() => exists && turnTo(to)}>${text}</button>`;
  };
  return html`<div class="row compact"><span class="muted" role="status">${first} to ${last} of ${all}</span>
    ${turning('Previous', page - 1)}${turning('Next', page + 1)}</div>`;
}

export function secret(advice: string, text: string): TemplateResult {
  const copy = async ({ target }: Event): Promise<void> => {
    const copied = await navigator.clipboard.writeText(text).then(
      () => 'Copied',
      () => 'Select the text to copy it',
    );
    (target as Element).replaceChildren(copied);
  };
  return html`${muted(advice)}<code tabindex="0">${text}</code>${actions(html`<button type="button" @click=${copy}>Copy</button>`)}`;
}

/** A column with no heading holds buttons. One of numbers is set to the right. */
export function table(headings: readonly string[], rows: readonly unknown[][], whenEmpty: string): TemplateResult {
  if (rows.length === 0) return muted(whenEmpty);
  const kinds = headings.map((_, at) => (rows.some((cells) => typeof cells[at] === 'number') ? 'number' : ''));
  return html`<div class="wide" tabindex="0" role="group" aria-label="Table"><table>
    <thead><tr>${headings.map((text, at) => html`<th scope="col" class=${kinds[at]}>${text || html`<span class="unseen">Actions</span>`}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell, at) => html`<td class=${kinds[at]}>${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}
