import { html, nothing, type TemplateResult } from 'lit';
import { type LogEntry, titleOf } from '../../../protocol/staff-day.ts';
import { clockOf, dotted, spanOf } from '../parts.ts';

function lengthOf({ minutes, atMs, untilMs, kind }: LogEntry): string {
  if (minutes !== null) return `${minutes} min`;
  if (!['break', 'pause', 'outage'].includes(kind)) return '';
  return untilMs === null ? 'ongoing' : spanOf(untilMs - atMs);
}

export function logList(entries: readonly LogEntry[]): TemplateResult {
  const item = (entry: LogEntry): TemplateResult => html`<li>
    <p><time class="muted">${clockOf(entry.atMs)}</time> <strong>${titleOf(entry)}</strong>
      <span class="muted">${dotted(entry.seat ?? entry.person?.name, lengthOf(entry), entry.actor !== `Seat ${entry.seat}` && entry.actor)}</span></p>
    ${entry.text ? html`<p class="words">${entry.text}</p>` : nothing}</li>`;
  return html`<ul class="list">${entries.map(item)}</ul>`;
}
