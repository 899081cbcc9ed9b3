-- +goose Up

-- What a runner says of where it runs.
ALTER TABLE agents
    ADD COLUMN machine   text    NOT NULL DEFAULT '',
    ADD COLUMN sandboxed boolean NOT NULL DEFAULT false;
