-- +goose Up

-- The pieces of files that are on their way in. Nothing here has been acknowledged, so it need not outlast a crash.
CREATE UNLOGGED TABLE upload_pieces (
    upload_id  text COLLATE "C" NOT NULL,
    place      integer          NOT NULL,
    content    bytea            NOT NULL,
    created_at timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (upload_id, place)
);

ALTER TABLE upload_pieces ALTER content SET STORAGE EXTERNAL; -- not compressed
