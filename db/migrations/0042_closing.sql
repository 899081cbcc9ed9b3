-- +goose Up

ALTER TABLE tasks
    ADD COLUMN closed_as        text    NOT NULL DEFAULT '',
    ADD COLUMN duplicate_of     json    NOT NULL DEFAULT 'null',
    ADD COLUMN closed_when_done boolean NOT NULL DEFAULT false;

CREATE INDEX tasks_by_original ON tasks ((duplicate_of ->> 'id')) WHERE duplicate_of ->> 'id' IS NOT NULL;
CREATE INDEX tasks_to_triage ON tasks (plan_id, number) WHERE state = 'backlog' AND NOT archived AND origin ->> 'url' IS NOT NULL;
