-- +goose Up

-- 1 for a snapshot that was taken after actions. It is never its page's latest.
ALTER TABLE snapshots ADD COLUMN after_actions INTEGER NOT NULL DEFAULT 0;

-- Which replica holds each open tab, and what became of those that have ended.
CREATE TABLE tabs (
    id         TEXT PRIMARY KEY, -- a digest of the tab's id and its opener's key
    replica    TEXT NOT NULL,    -- its SB_ADVERTISE_URL, or empty
    ending     TEXT NOT NULL,    -- empty while it is open
    expires_at BIGINT NOT NULL
);
