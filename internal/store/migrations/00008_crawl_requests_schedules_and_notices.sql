-- +goose Up

-- The whole request, with its secrets sealed. It lies apart from the crawl's row, which is written at every page.
CREATE TABLE crawl_requests (
    crawl_id TEXT PRIMARY KEY REFERENCES crawls ON DELETE CASCADE,
    data     TEXT NOT NULL -- JSON
);

CREATE TABLE crawl_schedules (
    id         TEXT PRIMARY KEY,
    created_at BIGINT NOT NULL,
    data       TEXT NOT NULL, -- JSON
    request    TEXT NOT NULL  -- as in crawl_requests
);
ALTER TABLE crawls ADD COLUMN schedule_id TEXT NOT NULL DEFAULT '';
CREATE INDEX crawls_by_schedule ON crawls (schedule_id, created_at);

-- What a crawl's webhook has yet to be told.
CREATE TABLE crawl_notices (
    crawl_id TEXT NOT NULL REFERENCES crawls ON DELETE CASCADE,
    position BIGINT NOT NULL,
    data     TEXT NOT NULL, -- JSON
    PRIMARY KEY (crawl_id, position)
);

CREATE INDEX crawl_known_pages_by_page ON crawl_known_pages (page_id);
