-- +goose Up

-- What charts need of a plan's log, up to a cursor. It can all be made again from the log: delete the plan's row here.
CREATE TABLE chart_cursors (
    plan_id text COLLATE "C" PRIMARY KEY REFERENCES plans ON DELETE CASCADE,
    cursor  bigint NOT NULL DEFAULT 0 -- the last event that has been counted
);

-- Times are Unix seconds, and 0 is never.
CREATE TABLE chart_cards (
    plan_id   text COLLATE "C" NOT NULL REFERENCES chart_cursors ON DELETE CASCADE,
    task_id   text COLLATE "C" NOT NULL,
    first_seq bigint   NOT NULL, -- orders cards whose times are the same
    stage     smallint NOT NULL,
    archived  boolean  NOT NULL,
    steps     bytea    NOT NULL,
    -- These follow from the steps, and are here for the indexes.
    started   bigint   NOT NULL,
    finished  bigint   NOT NULL,
    ageing    boolean  NOT NULL,
    PRIMARY KEY (plan_id, task_id)
);

CREATE INDEX chart_cards_finished ON chart_cards (plan_id, finished, first_seq) WHERE started > 0;
CREATE INDEX chart_cards_ageing ON chart_cards (plan_id, started, first_seq) WHERE ageing;

-- The sum of what each card adds to a day.
CREATE TABLE chart_days (
    plan_id     text COLLATE "C" NOT NULL REFERENCES chart_cursors ON DELETE CASCADE,
    day         integer NOT NULL, -- since 1970, in UTC
    -- The cards that entered each stage, less those that left it.
    backlog     integer NOT NULL,
    ready       integer NOT NULL,
    active      integer NOT NULL,
    review      integer NOT NULL,
    blocked     integer NOT NULL,
    done        integer NOT NULL,
    finished    integer NOT NULL, -- on this day, and still done
    ageing      integer NOT NULL, -- started on this day, and still under way
    cycle_times bytea   NOT NULL, -- of those finished: seconds, in four bytes each, the shortest first
    PRIMARY KEY (plan_id, day)
);
