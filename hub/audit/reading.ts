import type { AuditFilter, AuditLine, AuditPage, AuditSubject } from '../../protocol/audit.ts';
import { referenceOf } from '../../protocol/case-words.ts';
import type { Records } from '../records.ts';
import { type AuditEvent, auditEvents, theCommandLine, theHub } from './events.ts';

const linesPerPage = 100;
/** No account can pass for this, since none has a capital. */
const theProctor = (name: string): string => `Proctor: ${name}`;

function subjectOf({ sittings }: Records, event: string, id: string, proctor?: string): AuditSubject {
  const kind = auditEvents[event as AuditEvent];
  const named = (words: string, within: string | null = null): AuditSubject => ({ id, words, within });
  if (kind === 'account') return named(`Account ${id}`);
  if (kind === 'seat') return named(`Seat ${id}`);
  if (kind === 'invitation') return named(proctor ?? id);
  const sitting = sittings.holding(id);
  if (sitting?.id === id) return named(sitting.title);
  if (kind === 'sitting') return named('A deleted sitting');
  const noun = kind === 'case' ? 'Case' : kind === 'check-in' ? 'Check-in' : 'Attempt';
  return named(`${noun} ${referenceOf(id)}`, sitting?.title ?? null);
}

/** One page of the log for the console. */
export function auditPage(records: Records, { who, ...filter }: AuditFilter): AuditPage {
  const { audit, accounts, invitations } = records;
  const proctors = new Map(invitations.everGiven().map(({ id, proctor }) => [id, theProctor(proctor)]));
  const actors = who ? [who, ...[...proctors].flatMap(([id, name]) => (name === who ? id : []))] : undefined;
  const entries = audit.search({ ...filter, actors }, linesPerPage + 1);
  const lines = entries.slice(0, linesPerPage).map(
    ({ position, atMs, actor, event, subject, note }): AuditLine => ({
      ...{ position, atMs, event, note },
      who: proctors.get(actor) ?? actor,
      subject: subject === null ? null : subjectOf(records, event, subject, proctors.get(subject)),
    }),
  );
  const staff = accounts.all().map(({ name }) => name);
  return {
    lines,
    more: entries.length > linesPerPage,
    people: [...staff, ...[...new Set(proctors.values())].sort(), theHub, theCommandLine],
    events: Object.keys(auditEvents).sort(),
  };
}
