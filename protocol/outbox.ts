import { type Database, openDatabase } from './database.ts';

export interface Delivery<Channel extends string> {
  id: string;
  channel: Channel;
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
export class Outbox<Channel extends string> {
  readonly #database: Database;
  readonly #channels: readonly string[];

  /**
   * `channels` are in order of urgency, the most urgent first. An owner that can make good what a power cut takes
   * says so with `isRebuildable`, and its commits do not wait for the disk. They still outlast a crash.
   */
  constructor(file: string, channels: readonly Channel[] = [], { isRebuildable = false } = {}) {
    this.#channels = channels;
    this.#database = openDatabase(file, migrations);
    // Each payload is read about once, and the default would keep 16 MB of clips while the hub is away.
    this.#database.pragma('cache_size = -1000');
    if (isRebuildable) this.#database.pragma('synchronous = NORMAL');
  }

  /** In one commit. One whose id is waiting already keeps its place. */
  add(...deliveries: Delivery<Channel>[]): void {
    const insert = this.#database.prepare(
      'INSERT INTO deliveries (id, urgency, channel, payload) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO NOTHING',
    );
    this.#database.transaction(() => {
      for (const { id, channel, payload } of deliveries)
        insert.run(id, this.#channels.indexOf(channel), channel, payload);
    })();
  }

  /** With `idPrefix`, of those whose ids begin so. */
  oldest(channel: Channel, count: number, idPrefix?: string): Delivery<Channel>[] {
    const condition = idPrefix
      ? '+urgency = @urgency AND id >= @idPrefix AND id < @idPrefix || char(1114111)'
      : 'urgency = @urgency';
    return this.#database
      .prepare<object, Delivery<Channel>>(
        `SELECT id, channel, payload FROM deliveries WHERE ${condition} ORDER BY position LIMIT @count`,
      )
      .all({ urgency: this.#channels.indexOf(channel), idPrefix, count });
  }

  /** All that waits, oldest first, without the payloads. */
  list(): Omit<Delivery<Channel>, 'payload'>[] {
    return this.#database.prepare<[], Delivery<Channel>>('SELECT id, channel FROM deliveries ORDER BY position').all();
  }

  payloadOf(id: string): Buffer | undefined {
    return this.#database.prepare<[string], Buffer>('SELECT payload FROM deliveries WHERE id = ?').pluck().get(id);
  }

  /** Moves it behind the others of its channel, so that one which keeps failing holds none of them back. */
  postpone(id: string): void {
    this.#database
      .prepare('UPDATE deliveries SET position = (SELECT max(position) + 1 FROM deliveries) WHERE id = ?')
      .run(id);
  }

  /** In one commit. False when all had left already. */
  remove(...ids: string[]): boolean {
    const remove = this.#database.prepare('DELETE FROM deliveries WHERE id IN (SELECT value FROM json_each(?))');
    return remove.run(JSON.stringify(ids)).changes > 0;
  }

  get size(): number {
    return Number(this.#database.prepare('SELECT count(*) FROM deliveries').pluck().get());
  }

  close(): void {
    this.#database.close();
  }
}
