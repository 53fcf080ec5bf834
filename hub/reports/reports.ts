import Papa from 'papaparse';
import type { Report, ReportKind } from '../../protocol/staff-day.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Records } from '../records.ts';
import { attendanceReport } from './attendance.ts';
import { flagRateReport } from './flag-rates.ts';
import { incidentReport } from './incidents.ts';
import type { Reporter } from './reporter.ts';

const reporters: Record<ReportKind, Reporter> = {
  attendance: attendanceReport,
  incidents: incidentReport,
  'flag-rates': flagRateReport,
};

/** What a spreadsheet takes for a formula, even after spaces. The library's own pattern misses a cell of two lines. */
const formula = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

function clockIn(timeZone?: string): Intl.DateTimeFormat {
  try {
    // Swedish writes 2027-01-04 09:30, which sorts, and which every spreadsheet reads alike.
    return new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'short', timeZone });
  } catch {
    throw new UserError(`${JSON.stringify(timeZone)} is not a time zone. Give one such as Europe/Paris.`);
  }
}

export function makeReport(records: Records, sitting: string, kind: ReportKind, timeZone?: string): Report {
  const clock = clockIn(timeZone);
  return reporters[kind](records, records.sittings.get(sitting), (ms) => (ms ? clock.format(ms) : ''));
}

/** The byte order mark makes Excel read accents rightly. */
export function csvOf({ headings, rows }: Pick<Report, 'headings' | 'rows'>): string {
  // A semicolon is quoted too, or a spreadsheet that splits on it could find a formula behind it.
  const quotes = (cell: unknown): boolean => typeof cell === 'string' && /[;\t]/.test(cell);
  return `\ufeff${Papa.unparse([headings, ...rows], { escapeFormulae: formula, quotes })}\r\n`;
}
