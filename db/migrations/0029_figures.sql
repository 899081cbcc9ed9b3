-- +goose Up
ALTER TABLE runs ADD COLUMN usage_incomplete boolean NOT NULL DEFAULT false;

ALTER TABLE comments
    ADD COLUMN requests_changes boolean NOT NULL DEFAULT false,
    ADD COLUMN answers          text    NOT NULL DEFAULT '';
