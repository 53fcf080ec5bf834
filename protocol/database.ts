import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { UserError } from './user-error.ts';

export type Database = Sqlite.Database;

/** Compiles each query once. Values go in as parameters, so there are only as many queries as the code has. */
class CachingDatabase extends Sqlite {
  readonly #statements = new Map<string, Sqlite.Statement>();

  override prepare<Values extends unknown[] | object = unknown[], Row = unknown>(
    source: string,
  ): Sqlite.Statement<Values, Row> {
    const known = this.#statements.get(source);
    const statement = known && !known.busy ? known : super.prepare(source);
    if (!known) this.#statements.set(source, statement);
    // A statement keeps the shape of row that its last user asked for.
    else if (statement.reader) statement.pluck(false).raw(false);
    return statement as Sqlite.Statement<Values, Row>;
  }
}

/** Opens a SQLite file that only its owner can read, and applies the migrations that it has not had yet. */
export function openDatabase(file: string, migrations: readonly string[]): Database {
  let database: Database | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a', 0o600));
    database = new CachingDatabase(file);
    database.pragma('journal_mode = WAL');
    // A receipt promises that a commit outlives a power cut.
    database.pragma('synchronous = FULL');
    database.pragma('foreign_keys = ON');
    // What is deleted is overwritten, so that erasure leaves nothing in the file's free pages.
    database.pragma('secure_delete = ON');
    migrate(database, migrations);
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof UserError || !(error instanceof Error && 'code' in error)) throw error;
    throw new UserError(`Cannot open ${file} (${error.code}). Check that it is Invigil's, and writable by this user.`);
  }
}

function migrate(database: Database, migrations: readonly string[]): void {
  const version = Number(database.pragma('user_version', { simple: true }));
  if (version > migrations.length) {
    throw new UserError(`${database.name} was written by a newer Invigil. Upgrade, or use another folder.`);
  }
  if (version === migrations.length) return;
  database.transaction(() => {
    for (const migration of migrations.slice(version)) database.exec(migration);
    database.pragma(`user_version = ${migrations.length}`);
  })();
}
