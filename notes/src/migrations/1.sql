CREATE TABLE notes (
    id      TEXT PRIMARY KEY,
    text    TEXT NOT NULL,
    author  TEXT NOT NULL,
    tags    TEXT NOT NULL,
    created TEXT NOT NULL,
    updated TEXT NOT NULL
);

CREATE TABLE anchors (
    note_id      TEXT NOT NULL REFERENCES notes (id),
    folder       TEXT NOT NULL,
    first_commit TEXT,
    path         TEXT NOT NULL,
    symbol       TEXT,
    fingerprint  TEXT NOT NULL,
    was_unique   INTEGER NOT NULL
);

CREATE INDEX anchors_by_note ON anchors (note_id);
