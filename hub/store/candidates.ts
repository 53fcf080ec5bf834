import { randomUUID } from 'node:crypto';
import type { Database } from '../../protocol/database.ts';
import {
  type Candidate,
  type CandidateDetails,
  candidateDetailsSchema,
  maxCandidatesFound,
  searchable,
} from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Vault } from '../vault/vault.ts';
import { checked } from './checked.ts';

const columns = 'id, student_id AS studentId, name';
const maxWords = 8;

/** The people whom attempts, cases and pictures belong to. */
export class CandidateStore {
  readonly #database: Database;
  readonly #vault: Vault;

  constructor(database: Database, vault: Vault) {
    this.#database = database;
    this.#vault = vault;
  }

  /** Adds the candidate, or renames the one with that student number. Without details, adds an unnamed one. */
  save(details?: CandidateDetails): Candidate {
    const { studentId, name } = details ? checked(candidateDetailsSchema, details) : { studentId: null, name: '' };
    const id = randomUUID();
    return this.#database
      .prepare<unknown[], Candidate>(
        `INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (student_id) DO UPDATE
         SET name = excluded.name, seen_ms = excluded.seen_ms, searchable = excluded.searchable RETURNING ${columns}`,
      )
      .all(
        id,
        studentId,
        name,
        this.#vault.newCandidateKey(id),
        Date.now(),
        searchable(`${name} ${studentId ?? ''}`),
      )[0];
  }

  get(id: string): Candidate {
    const [candidate] = this.#select('id = ?', id);
    if (!candidate) throw new UserError('There is no such candidate. They may have been erased; search again.');
    return candidate;
  }

  byStudentId(studentId: string): Candidate | undefined {
    return this.#select('student_id = ?', studentId)[0];
  }

  /** Those whose name or number holds every word of the text, by name. */
  search(text: string): Candidate[] {
    const words = searchable(text)
      .split(/[\s,]+/)
      .slice(0, maxWords);
    const holdsAll = words.map(() => 'instr(searchable, ?)').join(' AND ');
    return this.#select(
      `${holdsAll} AND +student_id NOT NULL ORDER BY searchable LIMIT ${maxCandidatesFound}`,
      ...words,
    );
  }

  #select(condition: string, ...values: string[]): Candidate[] {
    return this.#database
      .prepare<string[], Candidate>(`SELECT ${columns} FROM candidates WHERE ${condition}`)
      .all(...values);
  }
}
