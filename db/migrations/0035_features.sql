-- +goose Up

-- A person or an admin token gave the verdict, so an agent may apply the checks and paths of a text that it approves.
-- It is not exported, so no file can claim it.
ALTER TABLE docs ADD COLUMN trusted_verdict boolean NOT NULL DEFAULT false;

-- For a run of the kind whole: what it merges and checks, with what came of that, and a digest of the former.
ALTER TABLE runs ADD COLUMN whole json NOT NULL DEFAULT 'null', ADD COLUMN whole_key text NOT NULL DEFAULT '';
