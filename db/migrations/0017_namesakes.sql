-- +goose Up

-- The name that someone shared with another person, until the server gave them one of their own.
ALTER TABLE people ADD COLUMN shared_name text NOT NULL DEFAULT '';

-- Google writes its issuer in two ways, and an identity is now kept under the one in the settings.
UPDATE people p SET identity = 'https://' || identity
WHERE identity LIKE 'accounts.google.com %' AND NOT EXISTS (SELECT FROM people WHERE identity = 'https://' || p.identity);
