-- +goose Up

-- The boxes in a task's description, and those of them that are ticked.
ALTER TABLE tasks ADD COLUMN checks integer NOT NULL DEFAULT 0, ADD COLUMN checks_done integer NOT NULL DEFAULT 0;

-- Tasks that may have a checklist from before those columns. A server counts them as it starts.
CREATE TABLE uncounted_checklists (task_id text COLLATE "C" PRIMARY KEY);

INSERT INTO uncounted_checklists SELECT id FROM tasks WHERE description ~ '\[[\sxX]\]';
