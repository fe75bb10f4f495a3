CREATE TABLE bakeoffs (
    id     TEXT PRIMARY KEY,
    at     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')),
    report TEXT NOT NULL
);

CREATE VIEW bakeoff_arms AS
SELECT bakeoffs.id AS bakeoff, at,
       json_extract(value, '$.name') AS arm,
       json_extract(value, '$.questions') AS questions,
       json_extract(value, '$.score') AS score,
       json_extract(value, '$.p50_ms') AS p50_ms,
       json_extract(value, '$.p95_ms') AS p95_ms,
       json_extract(value, '$.errors') AS errors
FROM bakeoffs, json_each(report, '$.arms');

CREATE VIEW real_runs AS SELECT rowid AS number, * FROM runs WHERE door NOT IN ('bakeoff', 'doctor');
