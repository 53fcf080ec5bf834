/** Applied in order, once each. Add to the end; never edit one that has been released. */
export const migrations = [
  `CREATE TABLE sittings (
     id TEXT PRIMARY KEY,
     title TEXT NOT NULL,
     hiding TEXT NOT NULL,
     paper_allowed INTEGER NOT NULL
   ) STRICT;

   CREATE TABLE attempts (
     id TEXT PRIMARY KEY,
     sitting TEXT NOT NULL REFERENCES sittings,
     seat TEXT NOT NULL,
     pseudonym TEXT NOT NULL,
     rules TEXT NOT NULL,
     finished INTEGER NOT NULL DEFAULT 0,
     UNIQUE (sitting, pseudonym)
   ) STRICT;
   CREATE UNIQUE INDEX one_attempt_a_seat ON attempts (seat) WHERE NOT finished;

   -- id and group_id are the hub's, and are all that proctors see. seat_id and seat_group are the seat's.
   CREATE TABLE flags (
     id TEXT PRIMARY KEY,
     group_id TEXT NOT NULL,
     attempt TEXT NOT NULL REFERENCES attempts,
     seat_id TEXT NOT NULL,
     seat_group TEXT NOT NULL,
     reported TEXT NOT NULL,
     ended INTEGER NOT NULL,
     interrupted INTEGER NOT NULL DEFAULT 0,
     revision INTEGER NOT NULL DEFAULT 1,
     UNIQUE (seat_id, attempt)
   ) STRICT;
   CREATE INDEX flags_by_group ON flags (attempt, seat_group);

   CREATE TABLE clips (
     flag TEXT PRIMARY KEY REFERENCES flags,
     mode TEXT NOT NULL,
     start_s REAL NOT NULL,
     end_s REAL NOT NULL,
     mp4 BLOB NOT NULL
   ) STRICT;

   CREATE TABLE invitations (
     id TEXT PRIMARY KEY,
     sitting TEXT NOT NULL REFERENCES sittings,
     token_hash TEXT NOT NULL UNIQUE,
     password_hash TEXT NOT NULL,
     expires_ms INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX invitations_by_expiry ON invitations (expires_ms);

   CREATE TABLE sessions (
     secret_hash TEXT PRIMARY KEY,
     invitation TEXT NOT NULL REFERENCES invitations
   ) STRICT;

   -- A changed verdict is a new row; a flag's last one stands.
   CREATE TABLE verdicts (
     position INTEGER PRIMARY KEY,
     flag TEXT NOT NULL REFERENCES flags,
     verdict TEXT NOT NULL,
     invitation TEXT NOT NULL REFERENCES invitations,
     given_ms INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX verdicts_by_flag ON verdicts (flag, position);`,
];
