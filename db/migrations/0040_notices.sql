-- +goose Up

-- How far package watch has followed a plan's log.
CREATE TABLE watch_cursors (
    plan_id    text COLLATE "C" PRIMARY KEY REFERENCES plans ON DELETE CASCADE,
    seq        bigint NOT NULL DEFAULT 0,
    news_after bigint NOT NULL DEFAULT 0 -- events up to this one make watchers, but are news to nobody
) WITH (fillfactor = 50);

INSERT INTO watch_cursors (plan_id, news_after) SELECT id, seq FROM plans;

CREATE TABLE watchers (
    plan_id      text COLLATE "C" NOT NULL,
    task_id      text COLLATE "C" NOT NULL,
    person_id    text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    watching     boolean          NOT NULL DEFAULT true,  -- no event makes it true again
    own_choice   boolean          NOT NULL DEFAULT false, -- they stopped by themselves
    read_seq     bigint           NOT NULL,               -- the comments after this are new to them
    assigned_seq bigint           NOT NULL DEFAULT 0,     -- 0 unless someone else gave them the task
    assigned_by  text             NOT NULL DEFAULT '',
    assigned_at  timestamptz,
    PRIMARY KEY (task_id, person_id, plan_id),
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE INDEX watchers_by_person ON watchers (person_id) WHERE watching;
CREATE INDEX watchers_assigned ON watchers (person_id, assigned_at) WHERE assigned_seq > 0;

-- Who asked for a task, and when it last called for its reviewer.
CREATE TABLE task_calls (
    plan_id   text COLLATE "C" NOT NULL,
    task_id   text COLLATE "C" NOT NULL,
    asker_id  text COLLATE "C",
    called_at timestamptz,
    caller_id text COLLATE "C",
    PRIMARY KEY (task_id, plan_id),
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE INDEX people_by_name ON people (name);
CREATE INDEX docs_sent_back ON docs (plan_id) WHERE review = 'changes_requested' AND NOT deleted;

CREATE TABLE notice_settings (
    person_id  text COLLATE "C" PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    settings   jsonb       NOT NULL DEFAULT '{}',
    updated_at timestamptz NOT NULL DEFAULT now()
);

-- How far one channel has got with one person. It holds no text: that is read from their inbox when it is sent.
CREATE TABLE notice_queues (
    person_id   text COLLATE "C" NOT NULL REFERENCES people ON DELETE CASCADE,
    channel     text             NOT NULL,
    stop_code   text             NOT NULL UNIQUE DEFAULT gen_random_uuid(), -- unsubscribes, and can do nothing else
    horizon     timestamptz      NOT NULL,              -- all that reached them before this has been seen to
    told        text[]           NOT NULL DEFAULT '{}', -- and these, of what came later
    due_at      timestamptz      NOT NULL DEFAULT now(),
    not_before  timestamptz      NOT NULL DEFAULT now(), -- the end of a pause after a message, or after a failure
    streak      integer          NOT NULL DEFAULT 0,     -- the pauses in a row during which more has come
    failures    integer          NOT NULL DEFAULT 0,
    digested_at timestamptz      NOT NULL DEFAULT now(),
    lease       text             NOT NULL DEFAULT '',
    lease_until timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (person_id, channel)
) WITH (fillfactor = 50);

-- Invitations, and requests for a password link, that wait to be mailed.
CREATE TABLE account_mails (
    id            text COLLATE "C" PRIMARY KEY,
    email         text        NOT NULL,
    invitation_id text COLLATE "C" REFERENCES invitations ON DELETE CASCADE, -- null for a password link
    inviter       text        NOT NULL DEFAULT '',
    sealed_code   text        NOT NULL DEFAULT '',
    address       text        NOT NULL DEFAULT '', -- that the request came from
    failures      integer     NOT NULL DEFAULT 0,
    due_at        timestamptz NOT NULL DEFAULT now(),
    expires_at    timestamptz NOT NULL
);

-- Anyone can have a link mailed, so that must not end one that an admin has made.
ALTER TABLE password_links
    ADD COLUMN mailed boolean NOT NULL DEFAULT false,
    DROP CONSTRAINT password_links_pkey,
    ADD PRIMARY KEY (person_id, mailed);
