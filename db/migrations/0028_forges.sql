-- +goose Up

ALTER TABLE tasks
    ADD COLUMN pull_request json NOT NULL DEFAULT 'null',
    ADD COLUMN origin       json NOT NULL DEFAULT 'null';

CREATE TABLE forges (
    name           text COLLATE "C" PRIMARY KEY,
    kind           text        NOT NULL,
    url            text        NOT NULL,
    account        text        NOT NULL,
    token          bytea       NOT NULL, -- sealed with a key that is not in the database
    webhook_secret bytea,                -- the same
    updated_at     timestamptz NOT NULL
);

CREATE TABLE repos (
    plan_id       text COLLATE "C" NOT NULL REFERENCES plans (id) ON DELETE CASCADE,
    name          text COLLATE "C" NOT NULL,
    forge         text COLLATE "C" NOT NULL REFERENCES forges (name),
    path          text             NOT NULL,
    url           text             NOT NULL,
    merge         text             NOT NULL,
    issue_label   text             NOT NULL,
    site          text             NOT NULL, -- the server's address, for links to cards
    cursor        bigint           NOT NULL, -- the last event of the plan that was acted on
    pulls_since   timestamptz      NOT NULL, -- the forge's time of the newest change that was read
    issues_since  timestamptz,
    polled_at     timestamptz,
    next_poll_at  timestamptz      NOT NULL DEFAULT now(),
    trouble       text             NOT NULL DEFAULT '',
    trouble_since timestamptz,
    lease         text             NOT NULL DEFAULT '', -- one server at a time speaks to the forge about it
    lease_until   timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (plan_id, name)
);

-- What has been done about each pull request of a task, so that nothing is done twice.
CREATE TABLE pull_requests (
    plan_id      text COLLATE "C" NOT NULL,
    repo         text COLLATE "C" NOT NULL,
    number       integer          NOT NULL,
    task_id      text COLLATE "C" NOT NULL,
    ours         boolean          NOT NULL, -- the server opened it, and may edit or close it
    open         boolean          NOT NULL,
    posted       text             NOT NULL, -- a hash of the title and body that the server gave it
    commit_id    text             NOT NULL,
    commit_since timestamptz      NOT NULL,
    rejected     text             NOT NULL, -- the attempt and commit that failed checks last sent back
    refused      text             NOT NULL, -- how things stood when the forge last would not merge it
    heard        text[]           NOT NULL, -- the requests for changes that have been dealt with
    PRIMARY KEY (plan_id, repo, number, task_id),
    FOREIGN KEY (plan_id, repo) REFERENCES repos ON DELETE CASCADE,
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE INDEX pull_requests_by_task ON pull_requests (task_id);

-- An issue that has become a task. The row outlasts the task and the join, so that the issue becomes no second one.
CREATE TABLE forge_issues (
    plan_id    text COLLATE "C" NOT NULL REFERENCES plans (id) ON DELETE CASCADE,
    repo_url   text             NOT NULL,
    number     integer          NOT NULL,
    task_id    text COLLATE "C" REFERENCES tasks (id) ON DELETE SET NULL,
    base_title text             NOT NULL, -- the issue's text as it was last merged into the task
    base_body  text             NOT NULL,
    title      text             NOT NULL, -- and as it is now
    body       text             NOT NULL,
    closed     boolean          NOT NULL,
    finished   boolean          NOT NULL, -- the task is done, and the issue has been closed for that
    updated_at timestamptz      NOT NULL,
    PRIMARY KEY (plan_id, repo_url, number)
);

CREATE INDEX forge_issues_by_task ON forge_issues (task_id);
CREATE INDEX tasks_with_edits ON tasks (plan_id) WHERE origin ->> 'edit_waits' IS NOT NULL;
