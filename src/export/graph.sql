-- Only the two views are documented, so that the tables can change.

CREATE TABLE stored_files (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT);

CREATE TABLE stored_symbols (
    id          INTEGER PRIMARY KEY,
    file_id     INTEGER NOT NULL,
    name        TEXT,
    qualified   TEXT,
    kind        TEXT NOT NULL,
    line        INTEGER NOT NULL,
    end_line    INTEGER NOT NULL,
    parent_id   INTEGER,
    is_test     INTEGER NOT NULL,
    is_exported INTEGER NOT NULL
);

CREATE TABLE stored_edges (
    from_id    INTEGER NOT NULL,
    to_id      INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    site       INTEGER NOT NULL,
    provenance TEXT NOT NULL
);

CREATE VIEW symbols AS
SELECT symbol.id, path, name, qualified, kind, line, end_line, parent_id, language, is_test, is_exported
FROM stored_symbols AS symbol JOIN stored_files AS file ON file.id = file_id;

CREATE VIEW edges AS
SELECT edge.kind, from_id, source.path AS from_path, source.name AS from_name, source.qualified AS from_qualified,
       to_id, target.path AS to_path, target.name AS to_name, target.qualified AS to_qualified, site, provenance
FROM stored_edges AS edge JOIN symbols AS source ON source.id = from_id JOIN symbols AS target ON target.id = to_id;
