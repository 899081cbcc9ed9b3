-- +goose Up

-- Any query may use these, with no condition to repeat.
DROP INDEX tasks_by_number, runs_by_day, search_index_by_age;
CREATE UNIQUE INDEX tasks_by_number ON tasks (plan_id, number);
CREATE INDEX runs_by_day ON runs (plan_id, started_at);
CREATE INDEX search_index_by_age ON search_index (age);

-- An edit that changes no indexed column, and finds room on its page, touches no index. Every edit changes updated_at.
DROP INDEX tasks_in_review;
CREATE INDEX tasks_in_review ON tasks (plan_id) WHERE state = 'review' AND NOT archived AND landing ->> 'commit' IS NULL;
ALTER TABLE tasks SET (fillfactor = 85);

-- New tasks join the search index in one statement, however many there are.
-- +goose StatementBegin
CREATE FUNCTION add_to_search_index() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO search_index (plan_id, task_id) SELECT plan_id, id FROM added;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

DROP TRIGGER search_new_task ON tasks;
CREATE TRIGGER search_new_tasks AFTER INSERT ON tasks REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION add_to_search_index();
