-- +goose Up

ALTER TABLE tasks ADD COLUMN model text NOT NULL DEFAULT '';

ALTER TABLE agents
    ADD COLUMN models       text[] NOT NULL DEFAULT '{}',
    ADD COLUMN instructions text   NOT NULL DEFAULT '';
