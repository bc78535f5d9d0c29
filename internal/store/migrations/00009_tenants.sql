-- +goose Up

-- Every tenant but the default one, whose catalogue alone has rows here.
CREATE TABLE tenants (
    name    TEXT PRIMARY KEY,
    wake_at BIGINT NOT NULL,  -- when it next has work to do
    erasing INTEGER NOT NULL  -- 1 once its erasure has begun
);

-- The processes that have a tenant open.
CREATE TABLE tenant_leases (
    tenant     TEXT NOT NULL REFERENCES tenants ON DELETE CASCADE,
    holder     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (tenant, holder)
);
