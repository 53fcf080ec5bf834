import type { AuditEvent } from '../../../../hub/audit/events.ts';
import type { Records } from '../../../../hub/records.ts';

/** All that an old sitting leaves behind, with parents first. */
const tables = [
  ...['sittings', 'invitations', 'invited_sittings', 'rosters', 'attempts', 'check_ins'],
  ...['flags', 'cases', 'timeline', 'rechecks', 'sitting_log'],
];
const idColumns = ['id', 'sitting', 'in_sitting', 'attempt', 'flag', 'group_id', 'seat_id', 'seat_group', 'invitation'];

const later = (json: string, field: string, by: string): string => `'$.${field}', (${json} ->> '${field}') + ${by}`;
const special: Record<string, string> = {
  position: 'NULL',
  candidate: 'other_candidate(candidate)',
  shift_s: 'shift_s + @ms / 1000',
  details: `json_set(details, ${later('details', 'startsAt', '@ms / 1000')}, ${later('details', 'endsAt', '@ms / 1000')})`,
  standing: `json_set(standing, ${later('standing', 'sinceMs', '@ms')})`,
  record: `json_set(record, '$.id', other_id(id), '$.sitting', other_id(record ->> 'sitting'), '$.candidate', other_candidate(candidate))`,
};

function copyOf(column: string): string {
  if (idColumns.includes(column)) return `other_id(${column})`;
  return special[column] ?? (column.endsWith('_ms') ? `${column} + @ms` : column);
}

/**
 * Repeats the sittings stored so far, each time later, with other ids and other candidates. Playing them all would
 * take five times as long. The audit entries go through the log itself, so that its chain is whole.
 */
export function repeatSittings(
  { database, audit, faceStore }: Records,
  { times, everyMs, nowMs }: { times: number; everyMs: number; nowMs: number },
  setClock: (ms: number) => void,
): void {
  let copy = 0;
  const people = faceStore.people();
  const places = new Map(people.map((id, at) => [id, at]));
  const otherId = (id: string | null): string | null => id && id.slice(0, 24) + String(copy).padStart(12, '0');
  const otherCandidate = (id: string | null): string | null =>
    id && people[((places.get(id) ?? 0) + 7919 * copy) % people.length];
  database.function('other_id', otherId as (id: unknown) => unknown);
  database.function('other_candidate', otherCandidate as (id: unknown) => unknown);
  const inserts = tables.map((table) => {
    const columns = (database.pragma(`table_info(${table})`) as { name: string }[]).map(({ name }) => name);
    const last = database.prepare(`SELECT max(rowid) FROM ${table}`).pluck().get();
    return `INSERT INTO ${table} (${columns}) SELECT ${columns.map(copyOf)} FROM ${table} WHERE rowid <= ${last}`;
  });
  // Accounts and boxes were entered by the real clock, a year later.
  const entries = audit.search({ untilMs: nowMs + 1 }, -1).reverse();
  for (copy = 1; copy <= times; copy++) {
    const ms = Math.round(copy * everyMs);
    for (const insert of inserts) database.prepare(insert).run({ ms: BigInt(ms) });
    for (const { atMs, actor, event, subject, candidate, note } of entries) {
      setClock(atMs + ms);
      const details = { subject: otherId(subject) ?? undefined, candidate: otherCandidate(candidate) ?? undefined };
      audit.record(actor, event as AuditEvent, { ...details, note: note ?? undefined });
    }
  }
}
