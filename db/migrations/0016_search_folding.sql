-- +goose Up

-- search_fold is the form in which a search compares texts: without case, accents or width. ASCII needs only lower.
-- +goose StatementBegin
CREATE FUNCTION search_fold(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT CASE WHEN octet_length($1) = length($1) THEN lower($1)
        ELSE replace(replace(lower(normalize(regexp_replace(normalize($1, NFKD), '[\u0300-\u036f]', '', 'g'), NFC)), 'ς', 'σ'), 'ß', 'ss') END
$$;
-- +goose StatementEnd

CREATE TRIGGER search_new_labels AFTER UPDATE OF labels ON tasks FOR EACH ROW
    WHEN (OLD.labels <> NEW.labels) EXECUTE FUNCTION void_search_index();

UPDATE search_index SET grams = NULL;
