-- +goose Up

ALTER TABLE tasks ADD COLUMN reviewer text NOT NULL DEFAULT '';
