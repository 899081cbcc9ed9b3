-- +goose Up

-- A heartbeat's note waits here for its plan's lock. It is no column of runs, so that logging it locks no run.
CREATE TABLE pending_notes (
    plan_id text COLLATE "C" NOT NULL,
    run_id  text COLLATE "C" NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    at      timestamptz      NOT NULL DEFAULT clock_timestamp(),
    event   json             NOT NULL,
    PRIMARY KEY (run_id, at, plan_id)
);
