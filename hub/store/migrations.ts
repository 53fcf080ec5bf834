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
   CREATE INDEX certificates_by_seat ON certificates (seat);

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
   CREATE INDEX audit_by_time ON audit (at_ms);
   CREATE INDEX audit_by_actor ON audit (actor, at_ms, position, event);
   CREATE INDEX audit_by_event ON audit (event, at_ms, position, actor);

   -- quiz_password is encrypted with the hub's key.
   CREATE TABLE sittings (
     id TEXT PRIMARY KEY,
     details TEXT NOT NULL,
     quiz_password BLOB
   ) STRICT;

   -- wrapped_key encrypts all of the candidate's pictures. A candidate seated unnamed has no student_id.
   -- searchable is the name and number without accents or case.
   CREATE TABLE candidates (
     id TEXT PRIMARY KEY,
     student_id TEXT UNIQUE,
     name TEXT NOT NULL,
     wrapped_key BLOB NOT NULL,
     seen_ms INTEGER NOT NULL,
     searchable TEXT NOT NULL
   ) STRICT;
   CREATE INDEX candidates_by_name ON candidates (searchable);
   CREATE INDEX candidates_by_age ON candidates (seen_ms);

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
   CREATE INDEX attempts_by_sitting ON attempts (sitting, candidate, finished_ms);
   CREATE INDEX attempts_by_age ON attempts (finished_ms) WHERE finished_ms NOT NULL;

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

   -- Those who are in the face database, in the order of their first photo.
   CREATE TABLE photographed (
     position INTEGER PRIMARY KEY,
     candidate TEXT NOT NULL UNIQUE REFERENCES candidates ON DELETE CASCADE
   ) STRICT;
   CREATE TRIGGER photo_came AFTER INSERT ON blobs WHEN new.kind = 'enrolled-face' BEGIN
     INSERT INTO photographed (candidate) VALUES (new.candidate) ON CONFLICT DO NOTHING;
   END;
   CREATE TRIGGER photo_went AFTER DELETE ON blobs WHEN old.kind = 'enrolled-face' BEGIN
     DELETE FROM photographed WHERE candidate = old.candidate
       AND NOT EXISTS (SELECT 1 FROM blobs WHERE candidate = old.candidate AND kind = old.kind);
   END;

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
