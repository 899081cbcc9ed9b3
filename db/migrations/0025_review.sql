-- +goose Up

-- The files that a run changed, before and after, as one zip.
CREATE TABLE run_contents (
    plan_id text COLLATE "C" NOT NULL,
    run_id  text COLLATE "C" NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    content bytea            NOT NULL,
    PRIMARY KEY (run_id, plan_id)
);

ALTER TABLE run_contents ALTER content SET STORAGE EXTERNAL; -- it is compressed already

-- A thread keeps the place at which it was started. Its place in later work is found when it is read.
CREATE TABLE threads (
    plan_id      text COLLATE "C" NOT NULL,
    task_id      text COLLATE "C" NOT NULL,
    ordinal      integer          NOT NULL,
    id           text COLLATE "C" NOT NULL UNIQUE, -- routes name a thread without its plan
    attempt      integer          NOT NULL, -- the one whose work it is about, or 0
    commit_id    text             NOT NULL,
    path         text             NOT NULL,
    side         text             NOT NULL,
    start_line   integer          NOT NULL, -- 0 if it is about one line
    line         integer          NOT NULL,
    body         text             NOT NULL,
    suggestion   text,
    code         json             NOT NULL,
    finding      boolean          NOT NULL,
    blocking     boolean          NOT NULL,
    resolved_by  text             NOT NULL,
    author       text             NOT NULL,
    author_kind  text             NOT NULL,
    created_at   timestamptz      NOT NULL,
    withdrawn    boolean          NOT NULL DEFAULT false, -- its review was undone
    task_version bigint           NOT NULL DEFAULT 0, -- of the change that started or withdrew it, for an undo
    PRIMARY KEY (task_id, ordinal, plan_id),
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE TABLE thread_replies (
    plan_id     text COLLATE "C" NOT NULL,
    task_id     text COLLATE "C" NOT NULL,
    ordinal     integer          NOT NULL, -- among all the replies of its task
    id          text COLLATE "C" NOT NULL,
    thread_id   text COLLATE "C" NOT NULL REFERENCES threads (id) ON DELETE CASCADE,
    body        text             NOT NULL,
    by_worker   boolean          NOT NULL, -- it comes from whoever does the work
    author      text             NOT NULL,
    author_kind text             NOT NULL,
    created_at  timestamptz      NOT NULL,
    PRIMARY KEY (task_id, ordinal, plan_id),
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE INDEX thread_replies_by_thread ON thread_replies (thread_id);

CREATE TABLE viewed_files (
    plan_id   text COLLATE "C" NOT NULL,
    task_id   text COLLATE "C" NOT NULL,
    viewer_id text COLLATE "C" NOT NULL,
    hash      text COLLATE "C" NOT NULL, -- of the file's name and its change
    viewed_at timestamptz      NOT NULL DEFAULT now(),
    PRIMARY KEY (task_id, viewer_id, hash, plan_id),
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);
