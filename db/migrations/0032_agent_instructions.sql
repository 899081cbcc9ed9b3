-- +goose Up

-- They are apart from the registry, which an agent may leave by itself.
CREATE TABLE agent_instructions (
    agent        text PRIMARY KEY,
    instructions text NOT NULL,
    -- The member who last set them, or '' for a server's admin.
    author_id    text NOT NULL
);

INSERT INTO agent_instructions SELECT name, instructions, '' FROM agents WHERE instructions <> '';

ALTER TABLE agents DROP COLUMN instructions;
