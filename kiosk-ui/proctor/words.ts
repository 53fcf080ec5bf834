import type { CalibrationGrade } from '../../protocol/calibration.ts';
import type { Material } from '../../protocol/exam.ts';
import type { FeedFlag, Presence, Verdict, Wall } from '../../protocol/feed-messages.ts';
import type { Priority } from '../../protocol/flag.ts';

/** Words, and the class of base-styles that colours them. */
export interface Label {
  text: string;
  tone: 'good' | 'warning' | 'danger' | 'technical' | 'accent' | 'neutral';
}

export const kindTitles: Record<FeedFlag['kind'], string> = {
  'gaze-off-screen': 'Gaze off screen',
  'head-turned': 'Head turned',
  movement: 'Large movement',
  absent: 'Absent',
  'second-person': 'Second person',
  phone: 'Phone',
  book: 'Book or notes',
  'camera-fault': 'Camera fault',
  manual: 'Flagged by hand',
};

export const priorityLabels: Record<Priority, Label> = {
  high: { text: 'High', tone: 'danger' },
  medium: { text: 'Medium', tone: 'warning' },
  low: { text: 'Low', tone: 'accent' },
  technical: { text: 'Technical', tone: 'technical' },
};

export const gradeLabels: Record<CalibrationGrade, Label> = {
  good: { text: 'Good calibration', tone: 'neutral' },
  fair: { text: 'Fair calibration', tone: 'neutral' },
  uncalibrated: { text: 'Uncalibrated', tone: 'neutral' },
  'head-pose': { text: 'Head pose only', tone: 'warning' },
};

export const stateLabels: Record<Presence['state'], Label> = {
  monitoring: { text: 'Monitoring', tone: 'good' },
  calibrating: { text: 'Getting ready', tone: 'accent' },
  paused: { text: 'Paused', tone: 'accent' },
  'not-monitored': { text: 'Not monitored', tone: 'technical' },
  finished: { text: 'Finished', tone: 'neutral' },
};

export const causes: Record<NonNullable<Presence['cause']>, string> = {
  'no-signal': 'No signal from the seat',
  'no-picture': 'The seat sends no picture',
  'camera-fault': 'Camera fault',
  starting: 'The seat is starting',
};

const materialNames: Record<Material, string> = {
  calculator: 'Calculator',
  dictionary: 'Dictionary',
  'formula-sheet': 'Formula sheet',
  notes: 'Notes',
  textbook: 'Textbook',
  drink: 'Drink',
};

export function permittedIn({ paperAllowed, materials }: Wall): string {
  const names = [...(paperAllowed ? ['Paper'] : []), ...materials.map((material) => materialNames[material])];
  return names.join(', ') || 'No paper or other materials';
}

/** Why an item that is still open is not for this proctor to review now. */
export type Hold = 'taken' | 'unsent';

export const holdLabels: Record<Hold, Label> = {
  taken: { text: 'With another proctor', tone: 'neutral' },
  unsent: { text: 'Sending your verdict', tone: 'neutral' },
};

const verdictLabels: Record<Verdict, Label> = {
  confirmed: { text: 'Confirmed', tone: 'danger' },
  dismissed: { text: 'Dismissed', tone: 'good' },
  'cannot-tell': { text: 'Cannot tell', tone: 'neutral' },
};

export function verdictLabel({ verdict, priority }: Pick<FeedFlag, 'verdict' | 'priority'>): Label | null {
  if (verdict === null) return null;
  return priority === 'technical' ? { text: 'Acknowledged', tone: 'neutral' } : verdictLabels[verdict];
}

export function nameOf(pseudonym: string): string {
  return pseudonym.replaceAll('-', ' ').replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

export function timeOf(secondsSince1970: number): string {
  return clock.format(secondsSince1970 * 1000);
}

export function durationOf({ start, end, interrupted }: FeedFlag): string {
  if (end === null) return interrupted ? 'end not seen' : 'ongoing';
  const seconds = Math.round(end - start);
  return seconds < 60 ? `${(end - start).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
