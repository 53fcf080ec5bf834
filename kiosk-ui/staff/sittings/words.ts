import { html } from 'lit';
import type { Sitting } from '../../../protocol/staff.ts';
import type { SittingSummary } from '../../../protocol/staff-day.ts';
import type { Label } from '../../proctor/words.ts';
import { clockOf, dayOf, dotted, sentence } from '../parts.ts';

export const separateTimer = html`<p class="notice accent">This changes only the time that Invigil shows at the seats.
  The exam platform's own timer is separate: change it there too.</p>`;

export function phaseLabel({ phase, pausedSinceMs, counts }: SittingSummary): Label {
  if (pausedSinceMs) return { text: 'Paused', tone: 'warning' };
  if (phase === 'during')
    return counts.seated > 0 ? { text: 'Under way', tone: 'good' } : { text: 'Open for check-in', tone: 'accent' };
  return { text: phase === 'before' ? 'Being prepared' : 'Finished', tone: 'neutral' };
}

export function timeAndPlace({ startsAt, roomEndsAt, room }: SittingSummary): string {
  const times = [startsAt, roomEndsAt].flatMap((seconds) => (seconds ? clockOf(seconds * 1000) : []));
  return dotted(startsAt ? dayOf(startsAt * 1000) : 'No time is set', times.join(' to '), room);
}

export function materialsOf({ paperAllowed, materials }: Sitting): string {
  return [...(paperAllowed ? ['Paper and books'] : []), ...materials.map(sentence)].join(', ') || 'Nothing';
}
