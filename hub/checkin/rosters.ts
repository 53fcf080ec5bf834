import type { Database } from '../../protocol/database.ts';
import type { Accommodating, RosterEntry, RosterImport } from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import { idKey, type Candidate as Listed } from '../roster/candidate.ts';
import { RosterMatcher } from '../roster/matcher.ts';
import type { CandidateStore } from '../store/candidates.ts';

/** Has no letter, so that the card matcher never takes it for a name. */
const noName = '—';
const isRenaming = (was: string, name: string): boolean => name !== '' && was !== name && was !== noName;

export interface Enrolled extends Listed {
  id: string;
}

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
  add(sitting: string, people: readonly Listed[], replace = false): RosterImport {
    const known = new Map(this.everyone().map((person) => [idKey(person.studentId), person]));
    const before = new Set(this.idsIn(sitting));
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
    for (const { studentId, name, group = null, photo = null } of people) {
      const was = known.get(idKey(studentId));
      const details = { studentId: was?.studentId ?? studentId, name: name || was?.name || noName };
      const { id } = was?.name === details.name ? was : this.#candidates.save(details);
      if (was && isRenaming(was.name, name)) outcome.renamed.push(was.studentId);
      if (was && name && name !== was.name) relist.run(id);
      if ((group && group !== was?.group) || (photo && photo !== was?.photo)) enrol.run(id, group, photo);
      if (!before.has(id)) list.run(sitting, id);
      outcome[before.delete(id) ? 'kept' : 'added']++;
    }
    const remove = this.#database.prepare('DELETE FROM rosters WHERE sitting = ? AND candidate = ?');
    if (replace) for (const id of before) remove.run(sitting, id);
    const stillKnown =
      'UPDATE candidates SET seen_ms = ? WHERE id IN (SELECT candidate FROM rosters WHERE sitting = ?)';
    if (outcome.added > 0) this.#database.prepare(stillKnown).run(Date.now(), sitting);
    return { ...outcome, removed: replace ? before.size : 0 };
  }

  /** Whose names `add` would change. */
  renamedBy(people: readonly Listed[]): { studentId: string; was: string; name: string }[] {
    const names = new Map(this.everyone().map(({ studentId, name }) => [idKey(studentId), name]));
    return people.flatMap(({ studentId, name }) => {
      const was = names.get(idKey(studentId));
      return was && isRenaming(was, name) ? { studentId, was, name } : [];
    });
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
         FROM rosters JOIN candidates ON id = candidate WHERE sitting = ? ${condition} ORDER BY name COLLATE NOCASE`,
      )
      .all(...values)
      .map((row) => ({ ...row, detectorsOff: JSON.parse(row.detectorsOff) }));
  }

  #value(query: string, ...values: string[]): unknown {
    return this.#database.prepare(query).pluck().get(values);
  }
}
