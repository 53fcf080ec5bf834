import { randomUUID } from 'node:crypto';
import type { Statement } from 'better-sqlite3';
import type { Database } from '../../protocol/database.ts';
import { type Candidate, type CandidateDetails, candidateDetailsSchema } from '../../protocol/staff.ts';
import { UserError } from '../../protocol/user-error.ts';
import type { Vault } from '../vault/vault.ts';
import { checked } from './checked.ts';

const columns = 'id, student_id AS studentId, name';
/** A screenful. Whoever wants another candidate types more of the name. */
const maxFound = 50;

/** The people whom attempts, cases and pictures belong to. */
export class CandidateStore {
  readonly #database: Database;
  readonly #vault: Vault;
  /** Prepared once, since a roster runs it for every row. */
  readonly #upsert: Statement<unknown[], Candidate>;

  constructor(database: Database, vault: Vault) {
    this.#database = database;
    this.#vault = vault;
    this.#upsert = database.prepare(
      `INSERT INTO candidates VALUES (?, ?, ?, ?, ?)
       ON CONFLICT (student_id) DO UPDATE SET name = excluded.name, seen_ms = excluded.seen_ms RETURNING ${columns}`,
    );
  }

  /** Adds the candidate, or renames the one with that student number. Without details, adds an unnamed one. */
  save(details?: CandidateDetails): Candidate {
    const { studentId, name } = details ? checked(candidateDetailsSchema, details) : { studentId: null, name: '' };
    const id = randomUUID();
    return this.#upsert.all(id, studentId, name, this.#vault.newCandidateKey(id), Date.now())[0];
  }

  get(id: string): Candidate {
    const [candidate] = this.#select('id = ?', id);
    if (!candidate) throw new UserError('There is no such candidate. They may have been erased; search again.');
    return candidate;
  }

  byStudentId(studentId: string): Candidate | undefined {
    return this.#select('student_id = ?', studentId)[0];
  }

  search(text: string): Candidate[] {
    const condition = 'instr(lower(student_id), lower(?)) OR (student_id NOT NULL AND instr(lower(name), lower(?)))';
    return this.#select(`${condition} ORDER BY name LIMIT ${maxFound}`, text, text);
  }

  #select(condition: string, ...values: string[]): Candidate[] {
    return this.#database
      .prepare<string[], Candidate>(`SELECT ${columns} FROM candidates WHERE ${condition}`)
      .all(...values);
  }
}
