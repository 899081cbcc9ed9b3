-- +goose Up

-- A transfer is recorded when its source is archived, which is before its copy exists.
ALTER TABLE transfers
    DROP CONSTRAINT transfers_task_id_plan_id_fkey,
    ADD FOREIGN KEY (plan_id) REFERENCES plans ON DELETE CASCADE;
