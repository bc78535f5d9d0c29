-- Every migration runs on SQLite and on Postgres. Times are microseconds since the Unix epoch.

-- +goose Up

-- Every artifact in the bucket. One that no row below names is garbage.
CREATE TABLE blobs (
    key     TEXT PRIMARY KEY,
    page_id TEXT NOT NULL,
    bytes   BIGINT NOT NULL
);
CREATE INDEX blobs_by_page ON blobs (page_id);

CREATE TABLE snapshots (
    id           TEXT PRIMARY KEY,
    page_id      TEXT NOT NULL,
    url          TEXT NOT NULL,
    title        TEXT NOT NULL,
    status       INTEGER NOT NULL,
    fetched_at   BIGINT NOT NULL,
    fetched_by   TEXT NOT NULL,
    reuse_key    TEXT NOT NULL, -- the same for visits with the same options; empty if never to be reused
    snapshot_key TEXT NOT NULL UNIQUE,
    analysis_key TEXT NOT NULL  -- empty until it is analysed
);
CREATE INDEX snapshots_by_page ON snapshots (page_id, fetched_at);
CREATE INDEX snapshots_by_reuse_key ON snapshots (reuse_key, fetched_at);
CREATE INDEX snapshots_by_analysis ON snapshots (analysis_key);

-- What each search collection should hold. It does, where synced equals version.
CREATE TABLE index_pages (
    page_id      TEXT NOT NULL,
    server       TEXT NOT NULL, -- empty for the service's own index
    kind         TEXT NOT NULL,
    collection   TEXT NOT NULL,
    analysis_key TEXT NOT NULL, -- empty once the page is removed
    snapshot_id  TEXT NOT NULL,
    fetched_at   BIGINT NOT NULL,
    mentions     TEXT NOT NULL, -- JSON: the page's share of index_entities, by entity id
    changed_at   BIGINT NOT NULL,
    version      BIGINT NOT NULL,
    synced       BIGINT NOT NULL,
    PRIMARY KEY (page_id, server, kind, collection)
);
CREATE INDEX index_pages_pending ON index_pages (server, page_id) WHERE version > synced;
CREATE INDEX index_pages_by_analysis ON index_pages (analysis_key);

CREATE TABLE index_entities (
    entity_id  TEXT NOT NULL,
    server     TEXT NOT NULL,
    collection TEXT NOT NULL,
    name       TEXT NOT NULL,
    type       TEXT NOT NULL,
    aliases    TEXT NOT NULL, -- JSON
    pages      BIGINT NOT NULL,
    mentions   BIGINT NOT NULL,
    changed_at BIGINT NOT NULL,
    version    BIGINT NOT NULL,
    synced     BIGINT NOT NULL,
    PRIMARY KEY (entity_id, server, collection)
);
CREATE INDEX index_entities_pending ON index_entities (server, entity_id) WHERE version > synced;

CREATE TABLE index_collections (
    server TEXT NOT NULL,
    kind   TEXT NOT NULL,
    name   TEXT NOT NULL,
    PRIMARY KEY (server, kind, name)
);
