export const checkInMigration = `
  -- What rosters say of a candidate. declined: they have refused face matching, so none of their photos is embedded.
  CREATE TABLE enrolments (
    candidate TEXT PRIMARY KEY REFERENCES candidates ON DELETE CASCADE,
    "group" TEXT,
    photo TEXT,
    declined INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  -- setbacks counts the failed face checks since the candidate was last admitted.
  CREATE TABLE rosters (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE,
    candidate TEXT NOT NULL REFERENCES candidates ON DELETE CASCADE,
    detectors_off TEXT NOT NULL DEFAULT '[]',
    extra_minutes INTEGER NOT NULL DEFAULT 0,
    seat TEXT,
    setbacks INTEGER NOT NULL DEFAULT 0,
    UNIQUE (sitting, candidate)
  ) STRICT;
  CREATE UNIQUE INDEX one_candidate_a_seat ON rosters (sitting, seat) WHERE seat NOT NULL;
  CREATE INDEX rosters_by_candidate ON rosters (candidate);

  CREATE TABLE open_boxes (seat TEXT PRIMARY KEY, sitting TEXT NOT NULL REFERENCES sittings, desk TEXT NOT NULL) STRICT;

  CREATE TABLE offline_codes (
    sitting TEXT PRIMARY KEY REFERENCES sittings ON DELETE CASCADE,
    encrypted BLOB NOT NULL,
    verifier TEXT NOT NULL
  ) STRICT;

  -- An admitted check-in has its attempt's id.
  CREATE TABLE check_ins (
    id TEXT PRIMARY KEY,
    record TEXT NOT NULL,
    seat_code BLOB,
    candidate TEXT REFERENCES candidates ON DELETE CASCADE,
    attempt TEXT REFERENCES attempts ON DELETE CASCADE,
    step TEXT GENERATED ALWAYS AS (record ->> 'step'),
    hold TEXT GENERATED ALWAYS AS (record ->> 'hold'),
    capture_due INTEGER GENERATED ALWAYS AS (record ->> 'captureDue')
  ) STRICT;
  CREATE INDEX check_ins_by_step ON check_ins (step);
  CREATE INDEX check_ins_by_hold ON check_ins (hold);
  CREATE INDEX check_ins_by_capture ON check_ins (capture_due);
  CREATE INDEX check_ins_by_candidate ON check_ins (candidate);
  CREATE INDEX check_ins_by_attempt ON check_ins (attempt);

  -- An index to the vault: id is a crop's blob, and embedding is what that embedder made of it.
  CREATE TABLE captures (
    id TEXT PRIMARY KEY REFERENCES blobs ON DELETE CASCADE,
    candidate TEXT NOT NULL,
    check_in TEXT NOT NULL REFERENCES check_ins ON DELETE CASCADE,
    role TEXT NOT NULL,
    quality TEXT NOT NULL,
    embedding TEXT,
    embedder TEXT
  ) STRICT;
  CREATE INDEX captures_by_check_in ON captures (check_in);
  CREATE TRIGGER captures_leave_the_vault AFTER DELETE ON captures BEGIN
    DELETE FROM blobs WHERE id IN (old.id, old.embedding);
  END;

  -- digests tells crops that come twice. proxy_flag is the flag that this re-check raised, by the seat's id for it.
  CREATE TABLE rechecks (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    attempt TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
    at_ms INTEGER NOT NULL,
    cause TEXT NOT NULL,
    result TEXT NOT NULL,
    score REAL,
    flags TEXT NOT NULL,
    digests TEXT NOT NULL,
    proxy_flag TEXT,
    clip_owed INTEGER NOT NULL,
    UNIQUE (id, attempt)
  ) STRICT;
  CREATE INDEX rechecks_by_attempt ON rechecks (attempt, result);
  CREATE INDEX rechecks_owing ON rechecks (attempt) WHERE clip_owed;`;
