-- +goose Up

-- A landing has the attempt of the work that it lands, so runs need an order of their own. Earlier runs keep their
-- numbers, which the log and the names of branches hold too.
ALTER TABLE runs
    ADD COLUMN ordinal     integer,
    ADD COLUMN handoff_due boolean          NOT NULL DEFAULT false, -- someone else ended it, and its runner has not reported
    ADD COLUMN reporter_id text COLLATE "C" NOT NULL DEFAULT '';    -- the credential that then did

UPDATE runs SET ordinal = attempt;

ALTER TABLE runs
    DROP CONSTRAINT runs_pkey,
    ADD PRIMARY KEY (task_id, ordinal, plan_id);

ALTER TABLE tasks ADD COLUMN work json NOT NULL DEFAULT 'null';

UPDATE tasks t
SET work = (
    SELECT json_build_object(
        'branch', r.branch, 'commit', r.commit_id, 'attempt', r.attempt, 'accepted', t.landing ->> 'commit',
        -- These two read the text, since Postgres cannot look inside JSON that has an escaped NUL.
        'verified', r.check_result::text LIKE '%"passed":true%' AND t.review::text NOT LIKE '%true%',
        'unchanged', r.metadata::text LIKE '%"changed_files":[]%')
    FROM runs r
    WHERE r.task_id = t.id AND r.kind = 'work' AND r.commit_id <> '' AND r.attempt >= t.fresh_from
    ORDER BY r.ordinal DESC
    LIMIT 1)
WHERE EXISTS (SELECT FROM runs r WHERE r.task_id = t.id AND r.kind = 'work' AND r.commit_id <> '' AND r.attempt >= t.fresh_from);
