-- +goose Up

-- Every key that has signed receipts, as JWKs. Only the stored key that signs now has its private half here.
CREATE TABLE signing_keys (
    id          TEXT PRIMARY KEY,
    public_key  TEXT NOT NULL,
    private_key TEXT NOT NULL
);
