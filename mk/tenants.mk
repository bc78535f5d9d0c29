.PHONY: pgbouncer bench-tenants

# The tests put Caddy in front of the server, and PgBouncer behind it.
test-integration: pgbouncer $(DEPLOY_PROGRAMS)/bin/kustomize
test-integration: export PATH := $(PATH):/usr/sbin:$(DEPLOY_PROGRAMS)/bin

pgbouncer:
	@command -v pgbouncer >/dev/null || { as_root=$$(test "$$(id -u)" = 0 || echo sudo); \
		$$as_root apt-get -qq update && $$as_root apt-get -qq install -y --no-install-recommends pgbouncer; }

bench-tenants: build models python-docs ## Measure the memory of idle tenants, and a read while another tenant floods
	go run ./bench/tenants
