-- +goose Up

ALTER TABLE comments
    ADD COLUMN edited_at  timestamptz,
    ADD COLUMN edited_seq bigint NOT NULL DEFAULT 0; -- of the last edit's event, so that an open run is told of it

CREATE INDEX comments_by_id ON comments (id);
