-- +goose Up

ALTER TABLE tasks ADD COLUMN budget_usd double precision;

-- cost_usd is the cost that counts: what the run reported, or else an estimate from prices.
ALTER TABLE runs
    ADD COLUMN model          text    NOT NULL DEFAULT '',
    ADD COLUMN cached_tokens  bigint  NOT NULL DEFAULT 0,
    ADD COLUMN cost_estimated boolean NOT NULL DEFAULT false;

-- Each is for a million tokens.
CREATE TABLE prices (
    model      text        PRIMARY KEY,
    input_usd  numeric     NOT NULL,
    output_usd numeric     NOT NULL,
    cached_usd numeric,
    updated_by text        NOT NULL,
    updated_at timestamptz NOT NULL
);
