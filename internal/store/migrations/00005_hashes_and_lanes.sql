-- +goose Up

-- The SHA-256 of the artifact as it lies in the bucket, in hex. Empty for one that was stored without.
ALTER TABLE blobs ADD COLUMN sha256 TEXT NOT NULL DEFAULT '';

-- 1 once the page has been large. Such pages are written to the index in a lane of their own.
ALTER TABLE index_pages ADD COLUMN large INTEGER NOT NULL DEFAULT 0;
UPDATE index_pages SET large = 1 WHERE analysis_key IN (SELECT key FROM blobs WHERE bytes > 131072);
