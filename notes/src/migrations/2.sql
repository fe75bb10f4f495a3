CREATE TABLE work_items (
    id           TEXT PRIMARY KEY,
    title        TEXT NOT NULL,
    kind         TEXT NOT NULL,
    updated      TEXT NOT NULL,
    folder       TEXT NOT NULL,
    first_commit TEXT,
    path         TEXT NOT NULL
);

CREATE TABLE work_anchors (
    item_id      TEXT NOT NULL REFERENCES work_items (id),
    folder       TEXT NOT NULL,
    first_commit TEXT,
    path         TEXT NOT NULL,
    symbol       TEXT,
    fingerprint  TEXT NOT NULL,
    was_unique   INTEGER NOT NULL
);

CREATE INDEX work_anchors_by_item ON work_anchors (item_id);

CREATE TABLE work_statuses (
    item_id TEXT NOT NULL REFERENCES work_items (id),
    id      TEXT NOT NULL,
    text    TEXT NOT NULL,
    author  TEXT NOT NULL,
    created TEXT NOT NULL,
    UNIQUE (item_id, id)
);

CREATE TABLE work_comments (
    item_id   TEXT NOT NULL,
    status_id TEXT NOT NULL,
    id        TEXT NOT NULL,
    text      TEXT NOT NULL,
    author    TEXT NOT NULL,
    created   TEXT NOT NULL,
    UNIQUE (item_id, id),
    FOREIGN KEY (item_id, status_id) REFERENCES work_statuses (item_id, id)
);
