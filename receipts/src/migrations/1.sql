CREATE TABLE runs (
    id         TEXT PRIMARY KEY,
    at         TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    door       TEXT NOT NULL,
    repo       TEXT NOT NULL,
    question   TEXT NOT NULL,
    class      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    error      TEXT,
    latency_ms REAL NOT NULL,
    refresh_ms REAL NOT NULL,
    fresh      INTEGER NOT NULL,
    hits       INTEGER NOT NULL,
    omitted    INTEGER NOT NULL,
    bakeoff    TEXT,
    arm        TEXT
);

CREATE TABLE expert_calls (
    run_id      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    expert      TEXT NOT NULL,
    vendor      TEXT NOT NULL,
    weight      REAL,
    status      TEXT NOT NULL,
    latency_ms  REAL NOT NULL,
    prepare_ms  REAL NOT NULL,
    deadline_ms REAL NOT NULL,
    hits        INTEGER NOT NULL,
    dropped     INTEGER NOT NULL,
    error_class TEXT,
    error       TEXT,
    PRIMARY KEY (run_id, expert)
);

CREATE TABLE top_hits (
    run_id   TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    rank     INTEGER NOT NULL,
    repo     TEXT NOT NULL,
    location TEXT NOT NULL,
    line     INTEGER,
    name     TEXT,
    score    REAL NOT NULL,
    PRIMARY KEY (run_id, rank)
) WITHOUT ROWID;

CREATE TABLE votes (
    run_id      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    rank        INTEGER NOT NULL,
    expert      TEXT NOT NULL,
    expert_rank INTEGER NOT NULL,
    PRIMARY KEY (run_id, rank, expert)
) WITHOUT ROWID;
