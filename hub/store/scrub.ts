import type { Database } from '../../protocol/database.ts';

/**
 * Overwrites deleted rows in the database's file and empties its write-ahead log, which still holds them. While a
 * backup is reading, this does nothing rather than stall the hub; the retention sweep calls it again every minute.
 */
export function scrub(database: Database): void {
  const patienceMs = database.pragma('busy_timeout', { simple: true });
  database.pragma('busy_timeout = 0');
  try {
    database.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    database.pragma(`busy_timeout = ${patienceMs}`);
  }
}
