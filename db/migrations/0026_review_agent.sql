-- +goose Up

CREATE INDEX tasks_to_review ON tasks (plan_id)
    WHERE state = 'review' AND NOT archived AND review -> 'agent' ->> 'status' IN ('waiting', 'late', 'running');
