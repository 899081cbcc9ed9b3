-- +goose Up

-- A deleted milestone keeps its row, so that histories can name it, and a file that is imported again does not bring it back.
CREATE TABLE milestones (
    plan_id      text COLLATE "C" NOT NULL REFERENCES plans ON DELETE CASCADE,
    id           text COLLATE "C" NOT NULL,
    number       integer          NOT NULL, -- orders those that have the same dates, or none
    name         text             NOT NULL,
    folded       text COLLATE "C" NOT NULL, -- the name as it is matched
    former_names text[]           NOT NULL,
    start        date,
    due          date,
    file_start   date, -- the dates that an import last gave it: the base of the next merge
    file_due     date,
    created_at   timestamptz      NOT NULL,
    closed_at    timestamptz,
    done         integer          NOT NULL, -- this and the next two are as of closed_at
    carried      integer          NOT NULL,
    carried_to   text COLLATE "C",
    deleted      boolean          NOT NULL,
    PRIMARY KEY (plan_id, id)
);

CREATE UNIQUE INDEX milestones_by_name ON milestones (folded, plan_id) WHERE NOT deleted;

ALTER TABLE tasks ADD COLUMN milestone_id text COLLATE "C";

CREATE INDEX tasks_by_milestone ON tasks (milestone_id) WHERE milestone_id IS NOT NULL;

-- A burn-up finds the cards that have left its milestone among these.
CREATE INDEX events_of_scope ON events (plan_id, seq) WHERE type <> 'task.created' AND strpos(body::text, '"milestone_id":') > 0;
