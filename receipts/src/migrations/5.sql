-- Nothing here reads the rows, so a search that migrates a large file does not wait.

ALTER TABLE runs ADD COLUMN scope TEXT;
ALTER TABLE runs ADD COLUMN hit_limit INTEGER;
ALTER TABLE runs ADD COLUMN chosen_experts TEXT;
ALTER TABLE runs ADD COLUMN gathered_ms REAL;
ALTER TABLE expert_calls ADD COLUMN asked_ms REAL;

DROP VIEW IF EXISTS run_totals;
DROP VIEW IF EXISTS runs_over_time;
DROP VIEW IF EXISTS expert_figures;
DROP VIEW IF EXISTS expert_errors;
DROP VIEW IF EXISTS class_mix;
DROP VIEW IF EXISTS unanswered;

