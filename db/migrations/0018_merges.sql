-- +goose Up

-- A hash of the title of each card that a document made and someone purged, so that it is not made again.
ALTER TABLE docs ADD COLUMN purged text[] NOT NULL DEFAULT '{}';

-- What a file said of a task, where the task and its history cannot tell. It is a planfile.Said.
ALTER TABLE imported_tasks ADD COLUMN said json NOT NULL DEFAULT '{}';

-- The column that each of a file's lanes went to.
CREATE TABLE imported_lanes (
    plan_id text COLLATE "C" NOT NULL REFERENCES plans ON DELETE CASCADE,
    source  text COLLATE "C" NOT NULL,
    lanes   json             NOT NULL,
    PRIMARY KEY (plan_id, source)
);

-- A plan's latest imports. What each did is in the log, after from_seq and up to to_seq.
CREATE TABLE imports (
    plan_id       text COLLATE "C" NOT NULL REFERENCES plans ON DELETE CASCADE,
    id            text COLLATE "C" NOT NULL,
    source        text COLLATE "C" NOT NULL,
    format        text             NOT NULL,
    filename      text             NOT NULL,
    actor         text             NOT NULL,
    actor_id      text             NOT NULL,
    created_at    timestamptz      NOT NULL,
    made_plan     boolean          NOT NULL,
    tasks         integer          NOT NULL,
    updated       integer          NOT NULL,
    from_number   integer          NOT NULL, -- its new tasks have the numbers after this, and up to the next
    to_number     integer          NOT NULL,
    from_seq      bigint           NOT NULL,
    to_seq        bigint           NOT NULL,
    undo_from_seq bigint           NOT NULL, -- both are 0 until it is undone
    undo_to_seq   bigint           NOT NULL,
    columns       json             NOT NULL, -- those that it added or renamed
    old_lanes     json             NOT NULL,
    PRIMARY KEY (plan_id, id)
);

-- The rows of imported_tasks as they were before an import, for its undo. The key is null for a task that had none.
CREATE TABLE replaced_imported_tasks (
    plan_id   text COLLATE "C" NOT NULL,
    import_id text COLLATE "C" NOT NULL,
    task_id   text COLLATE "C" NOT NULL,
    key       text COLLATE "C",
    hashes    bytea,
    said      json,
    PRIMARY KEY (import_id, task_id, plan_id),
    FOREIGN KEY (plan_id, import_id) REFERENCES imports ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    FOREIGN KEY (task_id, plan_id) REFERENCES tasks ON DELETE CASCADE
);

CREATE INDEX replaced_imported_tasks_by_task ON replaced_imported_tasks (task_id);

CREATE TRIGGER search_edited_comment AFTER UPDATE OF body ON comments FOR EACH ROW EXECUTE FUNCTION void_search_index();

-- A search now finds a task by its id in another tool, such as ENG-41.
UPDATE search_index SET grams = NULL WHERE task_id IN (SELECT task_id FROM imported_tasks WHERE key ~ '^\w+-\w+');
