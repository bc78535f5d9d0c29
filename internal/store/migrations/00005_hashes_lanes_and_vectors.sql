-- +goose Up

-- The SHA-256 of the artifact as it lies in the bucket, in hex. Empty for one that was stored without.
ALTER TABLE blobs ADD COLUMN sha256 TEXT NOT NULL DEFAULT '';

-- 1 once the page has been large. Such pages are written to the index in a lane of their own.
ALTER TABLE index_pages ADD COLUMN large INTEGER NOT NULL DEFAULT 0;
UPDATE index_pages SET large = 1 WHERE analysis_key IN (SELECT key FROM blobs WHERE bytes > 131072);

-- The version of the entry whose vectors the index holds.
ALTER TABLE index_pages ADD COLUMN embedded BIGINT NOT NULL DEFAULT 0;
CREATE INDEX index_pages_unembedded ON index_pages (page_id) WHERE server = '' AND kind <> 'entities' AND version > embedded;

-- What a model made of each passage of a page, so that no passage is embedded twice.
CREATE TABLE vectors (
    page_id TEXT NOT NULL,
    digest  TEXT NOT NULL, -- of the model's id and the passage
    vector  BYTEA NOT NULL,
    PRIMARY KEY (page_id, digest)
);

-- The model whose vectors the index holds. It has one row, which is empty while the index holds none.
CREATE TABLE vector_model (
    id TEXT NOT NULL
);
INSERT INTO vector_model (id) VALUES ('');
