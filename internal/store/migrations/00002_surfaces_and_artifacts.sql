-- +goose Up

CREATE TABLE surface_sessions (
    id         TEXT PRIMARY KEY, -- a digest of the API key and the session id
    snapshot   BYTEA NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE artifacts (
    id         TEXT PRIMARY KEY,
    manifest   BYTEA NOT NULL, -- JSON
    created_at BIGINT NOT NULL
);

CREATE TABLE artifact_files (
    artifact_id TEXT NOT NULL REFERENCES artifacts ON DELETE CASCADE,
    path        TEXT NOT NULL,
    content     BYTEA NOT NULL,
    PRIMARY KEY (artifact_id, path)
);
