import type { Database } from '../../protocol/database.ts';
import type { Accommodating, RosterEntry, RosterImport } from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import { idKey, type Candidate as Listed } from '../roster/candidate.ts';
import { RosterMatcher } from '../roster/matcher.ts';
import type { CandidateStore } from '../store/candidates.ts';

/** Has no letter, so that the card matcher never takes it for a name. */
export const noName = '—';
export const isRenaming = (was: string, name: string): boolean => name !== '' && was !== name && was !== noName;

export interface Enrolled extends Listed {
  id: string;
}

/** A candidate's row, made ahead of the transaction that stores it. */
export type Newcomer = [id: string, studentId: string, name: string, wrappedKey: Buffer, searchable: string];

/** Who may sit each sitting, and what rosters say of them. */
export class RosterStore {
  readonly #database: Database;
  readonly #candidates: CandidateStore;
  readonly #matchers = new Map<string, { stamp: unknown; matcher: RosterMatcher<RosterEntry> }>();

  constructor(database: Database, candidates: CandidateStore) {
    this.#database = database;
    this.#candidates = candidates;
  }

  /** Call it in a transaction. With `replace`, whoever is not among `people` leaves the sitting's roster. */
  add(sitting: string, people: readonly Listed[], replace = false, newcomers?: Map<Listed, Newcomer>): RosterImport {
    const [known, before, nowMs] = [this.byIdKey(), new Set(this.idsIn(sitting)), Date.now()];
    const welcome = this.#database.prepare(
      'INSERT INTO candidates (id, student_id, name, wrapped_key, searchable, seen_ms) VALUES (?, ?, ?, ?, ?, ?)',
    );
    const stillKnown = this.#database.prepare('UPDATE candidates SET seen_ms = ? WHERE id = ?');
    const enrol = this.#database.prepare(
      `INSERT INTO enrolments (candidate, "group", photo) VALUES (?, ?, ?) ON CONFLICT DO UPDATE
       SET "group" = coalesce(excluded."group", "group"), photo = coalesce(excluded.photo, photo)`,
    );
    const list = this.#database.prepare('INSERT OR IGNORE INTO rosters (sitting, candidate) VALUES (?, ?)');
    // A new position, so that a matcher built before a renaming is seen to be stale.
    const relist = this.#database.prepare(
      `REPLACE INTO rosters (sitting, candidate, detectors_off, extra_minutes, seat, setbacks)
       SELECT sitting, candidate, detectors_off, extra_minutes, seat, setbacks FROM rosters WHERE candidate = ?`,
    );
    const outcome: RosterImport = { added: 0, kept: 0, removed: 0, renamed: [] };
    for (const person of people) {
      const { studentId, name, group = null, photo = null } = person;
      const was = known.get(idKey(studentId));
      const newcomer = was ? undefined : newcomers?.get(person);
      if (newcomer) welcome.run(newcomer, nowMs);
      const details = { studentId: was?.studentId ?? studentId, name: name || was?.name || noName };
      const id = newcomer?.[0] ?? (was?.name === details.name ? was : this.#candidates.save(details)).id;
      if (was && isRenaming(was.name, name)) outcome.renamed.push(was.studentId);
      if (was && name && name !== was.name) relist.run(id);
      if ((group && group !== was?.group) || (photo && photo !== was?.photo)) enrol.run(id, group, photo);
      if (!before.has(id)) list.run(sitting, id);
      if (was && !before.has(id)) stillKnown.run(nowMs, id);
      outcome[before.delete(id) ? 'kept' : 'added']++;
    }
    const remove = this.#database.prepare('DELETE FROM rosters WHERE sitting = ? AND candidate = ?');
    if (replace) for (const id of before) remove.run(sitting, id);
    return { ...outcome, removed: replace ? before.size : 0 };
  }

  /** `everyone`, by the `idKey` of their student number. */
  byIdKey(): Map<string, Enrolled> {
    return new Map(this.everyone().map((person) => [idKey(person.studentId), person]));
  }

  /** By name. */
  entries(sitting: string, candidate?: string): RosterEntry[] {
    return candidate === undefined ? this.#entries('', sitting) : this.#entries('AND id = ?', sitting, candidate);
  }

  entry(sitting: string, candidate: string): RosterEntry {
    const [entry] = this.entries(sitting, candidate);
    if (!entry) throw new UserError("That candidate is not on this sitting's roster. Look at it again.");
    return entry;
  }

  /** Those who have been assigned a seat. */
  seated(sitting: string): RosterEntry[] {
    return this.#entries('AND seat NOT NULL', sitting);
  }

  /** All of the centre's candidates who have a student number. */
  everyone(candidate?: string): Enrolled[] {
    return this.#database
      .prepare<unknown[], Enrolled>(
        `SELECT id, student_id AS studentId, name, "group", photo FROM candidates LEFT JOIN enrolments ON candidate = id
         WHERE student_id NOT NULL ${candidate === undefined ? '' : 'AND id = ?'}`,
      )
      .all(candidate ?? [])
      .map((row) => ({ ...row, group: row.group ?? undefined, photo: row.photo ?? undefined }));
  }

  idsIn(sitting: string): string[] {
    return this.#database
      .prepare<[string], string>('SELECT candidate FROM rosters WHERE sitting = ?')
      .pluck()
      .all(sitting);
  }

  hasDeclined(candidate: string): boolean {
    return Boolean(this.#value('SELECT declined FROM enrolments WHERE candidate = ?', candidate));
  }

  declined(): string[] {
    return this.#database.prepare<[], string>('SELECT candidate FROM enrolments WHERE declined').pluck().all();
  }

  setDeclined(candidate: string, declined: boolean): void {
    const upsert =
      'INSERT INTO enrolments (candidate, declined) VALUES (?, ?) ON CONFLICT DO UPDATE SET declined = excluded.declined';
    this.#database.prepare(upsert).run(candidate, Number(declined));
  }

  /** Built again when the roster has changed, which another process may have done. */
  matcher(sitting: string): RosterMatcher<RosterEntry> {
    const stamp = this.#value("SELECT count(*) || ' ' || max(position) FROM rosters WHERE sitting = ?", sitting);
    const cached = this.#matchers.get(sitting);
    if (cached && cached.stamp === stamp) return cached.matcher;
    const matcher = new RosterMatcher(this.entries(sitting));
    this.#matchers.set(sitting, { stamp, matcher });
    return matcher;
  }

  arrange(sitting: string, candidate: string, changes: Omit<Accommodating, 'candidate'>): RosterEntry {
    const was = this.entry(sitting, candidate);
    const { detectorsOff = was.detectorsOff, extraMinutes = was.extraMinutes, seat = was.seat } = changes;
    const [holder] = seat ? this.#entries('AND seat = ? AND id != ?', sitting, seat, candidate) : [];
    if (holder) throw new UserError(`Seat ${seat} is assigned to ${holder.name}. Choose another, or move them first.`);
    this.#database
      .prepare('UPDATE rosters SET detectors_off = ?, extra_minutes = ?, seat = ? WHERE sitting = ? AND candidate = ?')
      .run(JSON.stringify(detectorsOff), extraMinutes, seat, sitting, candidate);
    return { ...was, detectorsOff, extraMinutes, seat };
  }

  setbacks(sitting: string, candidate: string): number {
    return Number(
      this.#value('SELECT total(setbacks) FROM rosters WHERE sitting = ? AND candidate = ?', sitting, candidate),
    );
  }

  setSetbacks(sitting: string, candidate: string, setbacks: number): void {
    const update = 'UPDATE rosters SET setbacks = ? WHERE sitting = ? AND candidate = ?';
    this.#database.prepare(update).run(setbacks, sitting, candidate);
  }

  #entries(condition: string, ...values: string[]): RosterEntry[] {
    return this.#database
      .prepare<string[], Omit<RosterEntry, 'detectorsOff'> & { detectorsOff: string }>(
        `SELECT id, student_id AS studentId, name, detectors_off AS detectorsOff, extra_minutes AS extraMinutes, seat
         FROM rosters JOIN candidates ON id = candidate WHERE sitting = ? ${condition} ORDER BY searchable`,
      )
      .all(...values)
      .map((row) => ({ ...row, detectorsOff: JSON.parse(row.detectorsOff) }));
  }

  #value(query: string, ...values: string[]): unknown {
    return this.#database.prepare(query).pluck().get(values);
  }
}
