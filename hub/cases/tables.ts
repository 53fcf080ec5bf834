/** One of the hub's migrations. It comes after `attempts` and `flags`. */
export const caseMigration = `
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
