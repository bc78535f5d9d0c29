-- +goose Up

-- A sweep deletes these rows while writers wait, so it must find them without reading the rest.
CREATE INDEX surface_sessions_by_expiry ON surface_sessions (expires_at);
CREATE INDEX index_entities_removed ON index_entities (changed_at) WHERE pages = 0;
