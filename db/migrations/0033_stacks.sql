-- +goose Up

ALTER TABLE tasks ADD COLUMN stack json NOT NULL DEFAULT 'null';

CREATE INDEX tasks_to_update ON tasks (plan_id) WHERE state = 'review' AND NOT archived AND stack ->> 'status' = 'behind';
