-- +goose Up

CREATE TABLE intakes (
    plan_id      text COLLATE "C" NOT NULL REFERENCES plans ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL UNIQUE,
    secret_hash  bytea            NOT NULL UNIQUE,
    name         text             NOT NULL,
    column_id    text COLLATE "C" NOT NULL, -- or '', for the backlog
    labels       text[]           NOT NULL,
    per_minute   integer          NOT NULL,
    maker_id     text COLLATE "C" REFERENCES people,
    created_at   timestamptz      NOT NULL,
    last_used_at timestamptz,
    minute       timestamptz      NOT NULL DEFAULT 'epoch', -- when the minute began in which it has taken so many reports
    in_minute    integer          NOT NULL DEFAULT 0,
    PRIMARY KEY (plan_id, id)
);

-- The latest card for each key that an intake has been sent.
CREATE TABLE intake_keys (
    plan_id   text COLLATE "C" NOT NULL,
    intake_id text COLLATE "C" NOT NULL,
    key       text COLLATE "C" NOT NULL,
    task_id   text COLLATE "C" NOT NULL,
    PRIMARY KEY (plan_id, intake_id, key),
    FOREIGN KEY (plan_id, intake_id) REFERENCES intakes ON DELETE CASCADE,
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE INDEX intake_keys_by_task ON intake_keys (task_id);

CREATE TABLE recurring (
    plan_id      text COLLATE "C" NOT NULL REFERENCES plans ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL UNIQUE,
    cron         text             NOT NULL,
    words        text             NOT NULL,
    time_zone    text             NOT NULL,
    task         json             NOT NULL,
    next_at      timestamptz,               -- null while it is paused
    last_task_id text COLLATE "C" NOT NULL DEFAULT '',
    skipped      text             NOT NULL DEFAULT '', -- why the last occasion made no card
    maker_id     text COLLATE "C" REFERENCES people,
    created_at   timestamptz      NOT NULL,
    PRIMARY KEY (plan_id, id)
);

CREATE INDEX recurring_by_time ON recurring (next_at);
