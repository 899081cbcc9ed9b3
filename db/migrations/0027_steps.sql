-- +goose Up

ALTER TABLE runs
    ADD COLUMN start_seq     bigint NOT NULL DEFAULT 0, -- the plan's, when it was claimed
    ADD COLUMN session       json   NOT NULL DEFAULT 'null',
    ADD COLUMN doing         json   NOT NULL DEFAULT 'null',
    ADD COLUMN step_count    bigint NOT NULL DEFAULT 0, -- with those that were dropped
    ADD COLUMN step_bytes    bigint NOT NULL DEFAULT 0, -- of those that are kept
    ADD COLUMN step_revision bigint NOT NULL DEFAULT 0,
    ADD COLUMN step_batch    bigint NOT NULL DEFAULT 0;

UPDATE runs SET start_seq = claimer_seq WHERE outcome IS NULL;

CREATE TABLE run_steps (
    plan_id  text COLLATE "C" NOT NULL,
    run_id   text COLLATE "C" NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position bigint           NOT NULL,
    name     text COLLATE "C" NOT NULL, -- the id that its reporter gave it
    revision bigint           NOT NULL,
    kind     text             NOT NULL,
    status   text             NOT NULL,
    title    text             NOT NULL,
    text     text             NOT NULL,
    detail   json             NOT NULL,
    cut      boolean          NOT NULL,
    answer   json             NOT NULL,
    at       timestamptz      NOT NULL,
    bytes    integer          NOT NULL,
    PRIMARY KEY (run_id, position, plan_id),
    UNIQUE (name, run_id) -- in this order, so that no read of a whole run goes through it
);

CREATE INDEX run_steps_by_revision ON run_steps (run_id, revision);
CREATE INDEX run_steps_pinned ON run_steps (run_id, position) WHERE kind = 'plan' OR kind = 'permission' AND status = 'pending';

ALTER TABLE comments
    ADD COLUMN interrupt boolean NOT NULL DEFAULT false,
    ADD COLUMN asks      text    NOT NULL DEFAULT '', -- the agent that is to answer it
    ADD COLUMN delivery  text    NOT NULL DEFAULT '';

CREATE INDEX comments_to_answer ON comments (plan_id) WHERE delivery = 'pending' AND asks <> '';

ALTER TABLE agents ADD COLUMN answers boolean NOT NULL DEFAULT false;
