import { type Database, openDatabase } from './database.ts';

/** Most urgent first. */
const channelsByUrgency = ['flag', 'clip'] as const;

export interface Delivery {
  id: string;
  channel: (typeof channelsByUrgency)[number];
  payload: Buffer;
}

const migrations = [
  `CREATE TABLE deliveries (
     position INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     urgency INTEGER NOT NULL,
     channel TEXT NOT NULL,
     payload BLOB NOT NULL
   ) STRICT;
   CREATE INDEX deliveries_in_order ON deliveries (urgency, position);`,
];

/** Messages that must arrive. Each is on disk once `add` returns, and stays there until its receipt comes. */
export class Outbox {
  readonly #database: Database;

  constructor(file: string) {
    this.#database = openDatabase(file, migrations);
    // A delivered clip must not linger in the file's free pages.
    this.#database.pragma('secure_delete = ON');
  }

  add({ id, channel, payload }: Delivery): void {
    this.#database
      .prepare('INSERT INTO deliveries (id, urgency, channel, payload) VALUES (?, ?, ?, ?)')
      .run(id, channelsByUrgency.indexOf(channel), channel, payload);
  }

  /** The oldest flag or, with no flag waiting, the oldest clip. */
  next(): Delivery | undefined {
    return this.#database
      .prepare<[], Delivery>('SELECT id, channel, payload FROM deliveries ORDER BY urgency, position LIMIT 1')
      .get();
  }

  /** Moves it behind the others of its channel, so that one which keeps failing holds none of them back. */
  postpone(id: string): void {
    this.#database
      .prepare('UPDATE deliveries SET position = (SELECT max(position) + 1 FROM deliveries) WHERE id = ?')
      .run(id);
  }

  /** False when it had left already. */
  remove(id: string): boolean {
    return this.#database.prepare('DELETE FROM deliveries WHERE id = ?').run(id).changes > 0;
  }

  get size(): number {
    return Number(this.#database.prepare('SELECT count(*) FROM deliveries').pluck().get());
  }

  close(): void {
    this.#database.close();
  }
}
