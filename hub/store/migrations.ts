import { caseMigration } from '../cases/tables.ts';
import { checkInMigration } from '../checkin/tables.ts';
import { logMigration } from '../day/log-store.ts';
import { feedMigration } from '../feed/port.ts';

/**
 * Applied in order, once each. Add to the end; never edit one that has been released. A table with personal data
 * must cascade from `candidates` or `attempts`: erasure and retention rest on that.
 */
export const migrations = [
  `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

   CREATE TABLE accounts (
     name TEXT PRIMARY KEY,
     role TEXT NOT NULL,
     password_hash TEXT NOT NULL,
     must_change INTEGER NOT NULL,
     disabled INTEGER NOT NULL DEFAULT 0
   ) STRICT;

   CREATE TABLE staff_sessions (
     secret_hash TEXT PRIMARY KEY,
     account TEXT NOT NULL REFERENCES accounts,
     expires_ms INTEGER NOT NULL
   ) STRICT;

   -- An officer's own key, locked by their passphrase, and the clip key sealed to it once it has been shared.
   CREATE TABLE officer_keys (
     account TEXT PRIMARY KEY REFERENCES accounts,
     public_key TEXT NOT NULL,
     locked_key BLOB NOT NULL,
     clip_key BLOB
   ) STRICT;

   CREATE TABLE box_tokens (secret_hash TEXT PRIMARY KEY, seat TEXT NOT NULL, expires_ms INTEGER NOT NULL) STRICT;

   CREATE TABLE certificates (
     position INTEGER PRIMARY KEY,
     fingerprint TEXT NOT NULL UNIQUE,
     seat TEXT NOT NULL,
     expires_ms INTEGER NOT NULL,
     revoked INTEGER NOT NULL DEFAULT 0
   ) STRICT;

   -- How many seconds to add to a run of a seat's clock to get the hub's.
   CREATE TABLE clocks (
     seat TEXT NOT NULL,
     run REAL NOT NULL,
     offset_s REAL NOT NULL,
     estimated INTEGER NOT NULL,
     PRIMARY KEY (seat, run)
   ) STRICT;

   -- Free text is in note, which the hash covers through note_digest, so that erasure can remove it.
   CREATE TABLE audit (
     position INTEGER PRIMARY KEY,
     at_ms INTEGER NOT NULL,
     actor TEXT NOT NULL,
     event TEXT NOT NULL,
     subject TEXT,
     candidate TEXT,
     note TEXT,
     note_salt TEXT,
     note_digest TEXT,
     hash TEXT NOT NULL
   ) STRICT;
   CREATE INDEX audit_by_candidate ON audit (candidate);
   CREATE INDEX audit_by_subject ON audit (subject);

   -- quiz_password is encrypted with the hub's key.
   CREATE TABLE sittings (
     id TEXT PRIMARY KEY,
     details TEXT NOT NULL,
     quiz_password BLOB
   ) STRICT;

   -- wrapped_key encrypts all of the candidate's pictures. A candidate seated unnamed has no student_id.
   CREATE TABLE candidates (
     id TEXT PRIMARY KEY,
     student_id TEXT UNIQUE,
     name TEXT NOT NULL,
     wrapped_key BLOB NOT NULL,
     seen_ms INTEGER NOT NULL
   ) STRICT;

   CREATE TABLE attempts (
     id TEXT PRIMARY KEY,
     sitting TEXT NOT NULL REFERENCES sittings,
     candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
     seat TEXT NOT NULL,
     pseudonym TEXT NOT NULL,
     rules TEXT NOT NULL,
     started_ms INTEGER NOT NULL,
     finished_ms INTEGER,
     UNIQUE (sitting, pseudonym)
   ) STRICT;
   CREATE UNIQUE INDEX one_attempt_a_seat ON attempts (seat) WHERE finished_ms IS NULL;
   CREATE INDEX attempts_by_candidate ON attempts (candidate);

   CREATE TABLE blobs (
     id TEXT PRIMARY KEY,
     candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
     attempt TEXT REFERENCES attempts ON DELETE CASCADE,
     kind TEXT NOT NULL,
     extension TEXT NOT NULL,
     stored_ms INTEGER NOT NULL,
     encrypted BLOB NOT NULL
   ) STRICT;
   CREATE INDEX blobs_by_candidate ON blobs (candidate, kind);
   CREATE INDEX blobs_by_attempt ON blobs (attempt);

   -- id and group_id are the hub's, and are all that proctors see. seat_id and seat_group are the seat's.
   CREATE TABLE flags (
     id TEXT PRIMARY KEY,
     group_id TEXT NOT NULL,
     attempt TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
     seat_id TEXT NOT NULL,
     seat_group TEXT NOT NULL,
     reported TEXT NOT NULL,
     shift_s REAL NOT NULL,
     ended INTEGER NOT NULL,
     interrupted INTEGER NOT NULL DEFAULT 0,
     revision INTEGER NOT NULL DEFAULT 1,
     UNIQUE (seat_id, attempt)
   ) STRICT;
   CREATE INDEX flags_by_group ON flags (attempt, seat_group);

   CREATE TABLE cases (
     flag TEXT PRIMARY KEY REFERENCES flags ON DELETE CASCADE,
     standing TEXT NOT NULL,
     due_ms INTEGER,
     state TEXT GENERATED ALWAYS AS (standing ->> 'state'),
     held INTEGER GENERATED ALWAYS AS (standing ->> 'held')
   ) STRICT;
   CREATE INDEX cases_by_due ON cases (due_ms);
   CREATE INDEX cases_by_state ON cases (state);

   CREATE TABLE timeline (
     position INTEGER PRIMARY KEY,
     flag TEXT NOT NULL REFERENCES flags ON DELETE CASCADE,
     at_ms INTEGER NOT NULL,
     actor TEXT NOT NULL,
     event TEXT NOT NULL,
     detail TEXT,
     note TEXT
   ) STRICT;
   CREATE INDEX timeline_by_flag ON timeline (flag);

   -- A flag has at most a hidden and a plain clip. A clip that was shed keeps its row, with no bytes.
   CREATE TABLE clips (
     flag TEXT NOT NULL REFERENCES flags ON DELETE CASCADE,
     form TEXT NOT NULL,
     mode TEXT NOT NULL,
     start_s REAL NOT NULL,
     end_s REAL NOT NULL,
     size INTEGER NOT NULL,
     encrypted BLOB NOT NULL,
     PRIMARY KEY (flag, form)
   ) STRICT;

   CREATE TABLE invitations (
     id TEXT PRIMARY KEY,
     proctor TEXT NOT NULL,
     password_hash TEXT NOT NULL,
     expires_ms INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX invitations_by_expiry ON invitations (expires_ms);

   CREATE TABLE invited_sittings (
     invitation TEXT NOT NULL REFERENCES invitations,
     sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE,
     PRIMARY KEY (invitation, sitting)
   ) STRICT;`,
  feedMigration,
  checkInMigration,
  caseMigration,
  logMigration,
];
