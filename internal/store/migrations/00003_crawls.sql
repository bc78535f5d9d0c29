-- +goose Up

CREATE TABLE crawls (
    id         TEXT PRIMARY KEY,
    site       TEXT NOT NULL,   -- the same for crawls that start at the same page
    status     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    sequence   BIGINT NOT NULL, -- of its last event
    data       TEXT NOT NULL    -- JSON
);
CREATE INDEX crawls_by_age ON crawls (created_at);
CREATE INDEX crawls_by_site ON crawls (site, created_at);

CREATE TABLE crawl_pages (
    crawl_id   TEXT NOT NULL REFERENCES crawls ON DELETE CASCADE,
    page_id    TEXT NOT NULL,
    position   INTEGER NOT NULL, -- in the order of discovery
    depth      INTEGER NOT NULL,
    queued     BOOLEAN NOT NULL, -- it has a job
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    variant_of TEXT NOT NULL,    -- shared by addresses that differ only in their parameters, or empty
    data       TEXT NOT NULL,    -- JSON
    PRIMARY KEY (crawl_id, page_id)
);
CREATE INDEX crawl_pages_in_order ON crawl_pages (crawl_id, position);
CREATE INDEX crawl_pages_waiting ON crawl_pages (crawl_id, depth, position) WHERE state = 'pending' AND NOT queued;
CREATE INDEX crawl_pages_variants ON crawl_pages (crawl_id, variant_of) WHERE variant_of <> '';

CREATE TABLE crawl_events (
    crawl_id TEXT NOT NULL REFERENCES crawls ON DELETE CASCADE,
    sequence BIGINT NOT NULL,
    data     TEXT NOT NULL, -- JSON
    PRIMARY KEY (crawl_id, sequence)
);

-- What a site's crawls have indexed, for the next one to compare with.
CREATE TABLE crawl_known_pages (
    site    TEXT NOT NULL,
    page_id TEXT NOT NULL,
    url     TEXT NOT NULL,
    twin    TEXT NOT NULL, -- shared by the spellings of one page
    data    TEXT NOT NULL, -- JSON
    PRIMARY KEY (site, page_id)
);
CREATE INDEX crawl_known_pages_by_twin ON crawl_known_pages (site, twin);

CREATE TABLE crawl_hosts (
    host         TEXT PRIMARY KEY,
    last_turn    BIGINT NOT NULL,
    paused_until BIGINT NOT NULL
);

-- A process that holds jobs moves its beat on, to show that it lives.
CREATE TABLE crawl_replicas (
    id   TEXT PRIMARY KEY,
    beat BIGINT NOT NULL
);
