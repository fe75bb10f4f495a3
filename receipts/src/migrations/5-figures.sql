-- Every view here reads runs through real_runs alone, so that a dashboard can put a selection in its place.
-- Percentiles are by nearest rank, so each is a latency that really occurred.
-- A call that ended because its search was cancelled is not an error of its vendor.

CREATE VIEW run_totals AS
SELECT count(*) AS runs,
       count(*) FILTER (WHERE outcome = 'failed') AS failed,
       count(*) FILTER (WHERE outcome = 'answered' AND hits = 0) AS empty,
       min(latency_ms) FILTER (WHERE place >= 0.50) AS p50_ms,
       min(latency_ms) FILTER (WHERE place >= 0.95) AS p95_ms,
       count(*) FILTER (WHERE outcome = 'cancelled') AS cancelled
FROM (SELECT outcome, hits, latency_ms, cume_dist() OVER (ORDER BY latency_ms) AS place FROM real_runs);

CREATE VIEW runs_over_time AS
SELECT grain, start, count(*) AS runs, count(*) FILTER (WHERE outcome = 'failed') AS failed,
       min(latency_ms) FILTER (WHERE place >= 0.50) AS p50_ms,
       min(latency_ms) FILTER (WHERE place >= 0.95) AS p95_ms,
       count(*) FILTER (WHERE outcome = 'cancelled') AS cancelled
FROM (SELECT *, cume_dist() OVER (PARTITION BY grain, start ORDER BY latency_ms) AS place
      FROM (SELECT column1 AS grain, strftime(column2, at) AS start, outcome, latency_ms
            FROM (VALUES ('minute', '%Y-%m-%dT%H:%M:00Z'), ('hour', '%Y-%m-%dT%H:00:00Z'), ('day', '%Y-%m-%dT00:00:00Z')),
                 real_runs))
GROUP BY grain, start;

-- CROSS JOIN keeps the runs in the outer loop, so that a selection of a few reads only their calls.
CREATE VIEW expert_figures AS
SELECT expert, vendor, count(*) AS calls,
       min(latency_ms) FILTER (WHERE place >= 0.50) AS p50_ms,
       min(latency_ms) FILTER (WHERE place >= 0.95) AS p95_ms,
       max(latest_deadline_ms) AS deadline_ms,
       sum(status = 'timeout') AS timeouts,
       sum(status = 'error' AND NOT is_cancelled) AS errors,
       coalesce(1.0 * sum(votes) / (SELECT count(*) FROM top_hits WHERE run_id IN (SELECT id FROM real_runs)), 0.0)
           AS top_hit_share
FROM (SELECT expert, vendor, status, calls.latency_ms,
             outcome = 'cancelled' AND error_class IS 'cancelled' AS is_cancelled,
             cume_dist() OVER (PARTITION BY expert, vendor ORDER BY calls.latency_ms) AS place,
             first_value(deadline_ms) OVER (PARTITION BY expert, vendor ORDER BY number DESC) AS latest_deadline_ms,
             (SELECT count(*) FROM votes WHERE run_id = calls.run_id AND expert = calls.expert) AS votes
      FROM real_runs CROSS JOIN expert_calls AS calls ON run_id = id WHERE status NOT IN ('gated', 'indexing'))
GROUP BY expert, vendor;

CREATE VIEW expert_errors AS
SELECT expert, vendor, error_class, count(*) AS calls, calls.error AS last_error, id AS last_run, max(at) AS last_at
FROM real_runs CROSS JOIN expert_calls AS calls ON run_id = id
WHERE status IN ('error', 'timeout') AND NOT (outcome = 'cancelled' AND error_class IS 'cancelled')
GROUP BY expert, vendor, error_class;

CREATE VIEW class_mix AS
SELECT class, count(*) AS runs, 1.0 * count(*) / (SELECT count(*) FROM real_runs) AS share,
       min(latency_ms) FILTER (WHERE place >= 0.50) AS p50_ms,
       min(latency_ms) FILTER (WHERE place >= 0.95) AS p95_ms
FROM (SELECT class, latency_ms, cume_dist() OVER (PARTITION BY class ORDER BY latency_ms) AS place FROM real_runs)
GROUP BY class;

CREATE VIEW unanswered AS
SELECT question, class, count(*) AS runs, error AS last_error, id AS last_run, max(at) AS last_at
FROM real_runs
WHERE hits = 0 AND outcome <> 'cancelled'
GROUP BY question, class;
