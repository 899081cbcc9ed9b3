-- +goose Up

ALTER TABLE webhooks
    DROP CONSTRAINT webhooks_format_check,
    ADD CONSTRAINT webhooks_format_check CHECK (format IN ('events', 'slack', 'discord', 'text'));

-- The key by which push services know this server. There is one at most.
CREATE TABLE push_keys (
    only_one   boolean PRIMARY KEY DEFAULT true CHECK (only_one),
    public_key text    NOT NULL,
    sealed     bytea   NOT NULL
);

CREATE TABLE push_devices (
    id            text COLLATE "C" PRIMARY KEY,
    person_id     text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    credential_id text COLLATE "C" NOT NULL, -- the session or token that added it, with which it ends
    endpoint      text COLLATE "C" NOT NULL UNIQUE,
    p256dh        text             NOT NULL,
    auth          text             NOT NULL,
    name          text             NOT NULL,
    trouble       text             NOT NULL DEFAULT '',
    tested_at     timestamptz      NOT NULL DEFAULT 'epoch',
    created_at    timestamptz      NOT NULL DEFAULT now()
);

CREATE INDEX push_devices_by_person ON push_devices (person_id);
