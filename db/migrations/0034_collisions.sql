-- +goose Up

ALTER TABLE tasks
    ADD COLUMN collisions  json    NOT NULL DEFAULT '[]',
    ADD COLUMN passed_over integer NOT NULL DEFAULT 0; -- claims that took a later task, since this one overlapped running work
