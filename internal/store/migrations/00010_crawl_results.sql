-- +goose Up

-- The documents of a scraping crawl. Clients ask for all of them at every poll, so each is made once.
-- One goes with its snapshot, since it holds the page's text.
CREATE TABLE crawl_results (
    crawl_id    TEXT NOT NULL REFERENCES crawls ON DELETE CASCADE,
    page_id     TEXT NOT NULL,
    position    BIGINT NOT NULL, -- in the order of finishing
    snapshot_id TEXT NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    bytes       BIGINT NOT NULL, -- before compression
    data        BYTEA NOT NULL,  -- zstd
    PRIMARY KEY (crawl_id, page_id)
);
CREATE INDEX crawl_results_in_order ON crawl_results (crawl_id, position, bytes);
CREATE INDEX crawl_results_by_snapshot ON crawl_results (snapshot_id);
