/** One of the hub's migrations. It comes after `attempts` and `flags`. */
export const caseMigration = `
  -- Rows are in the order in which the cases were opened. in_sitting repeats the attempt's, for lists and counts.
  CREATE TABLE cases (
    flag TEXT PRIMARY KEY REFERENCES flags ON DELETE CASCADE,
    in_sitting TEXT NOT NULL,
    standing TEXT NOT NULL,
    due_ms INTEGER,
    state TEXT GENERATED ALWAYS AS (standing ->> 'state') STORED,
    held INTEGER GENERATED ALWAYS AS (standing ->> 'held')
  ) STRICT;
  CREATE INDEX cases_by_due ON cases (due_ms) WHERE due_ms NOT NULL;
  CREATE INDEX cases_by_state ON cases (state);
  CREATE INDEX cases_by_sitting ON cases (in_sitting, state);

  -- Every officer's page asks for these every 2 s, and a year has hundreds of thousands of cases to count.
  CREATE TABLE case_counts (state TEXT PRIMARY KEY, cases INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TRIGGER case_opened AFTER INSERT ON cases BEGIN
    INSERT INTO case_counts VALUES (new.state, 1) ON CONFLICT DO UPDATE SET cases = cases + 1;
  END;
  CREATE TRIGGER case_moved AFTER UPDATE ON cases WHEN new.state != old.state BEGIN
    INSERT INTO case_counts VALUES (new.state, 1), (old.state, -1) ON CONFLICT DO UPDATE SET cases = cases + excluded.cases;
  END;
  CREATE TRIGGER case_erased AFTER DELETE ON cases BEGIN
    UPDATE case_counts SET cases = cases - 1 WHERE state = old.state;
  END;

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

  -- Where the candidate looked during the flag's hidden clip. It is removed with that clip.
  CREATE TABLE gaze_traces (flag TEXT PRIMARY KEY REFERENCES flags ON DELETE CASCADE, trace TEXT NOT NULL) STRICT;

  -- The seats that an attempt has been moved from, whose outboxes may still hold its flags and clips.
  CREATE TABLE former_seats (
    attempt TEXT NOT NULL REFERENCES attempts ON DELETE CASCADE,
    seat TEXT NOT NULL,
    PRIMARY KEY (attempt, seat)
  ) STRICT;
  CREATE TRIGGER note_former_seat AFTER UPDATE OF seat ON attempts BEGIN
    INSERT INTO former_seats VALUES (old.id, old.seat) ON CONFLICT DO NOTHING;
  END;`;
