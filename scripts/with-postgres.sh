#!/usr/bin/env bash
# Runs a command beside a throwaway Postgres server on loopback:
#
#   scripts/with-postgres.sh go test ./internal/store/...
#
# The command finds the server in SB_TEST_DATABASE_URL, and its client programs
# on PATH. If that variable is already set, its server is used; the user in it
# must be allowed to create databases.
set -euo pipefail

fail() {
	echo "with-postgres: $*" >&2
	exit 1
}

[ $# -gt 0 ] || fail "name a command to run"
[ -z "${SB_TEST_DATABASE_URL:-}" ] || exec "$@"

# Debian keeps the server's programs off PATH, in a folder for each version.
find_programs() {
	local initdb
	initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
	[ -x "$initdb" ] && programs=$(dirname "$initdb")
}

install_server() {
	command -v apt-get >/dev/null || fail "install PostgreSQL and put initdb on PATH, or set SB_TEST_DATABASE_URL"
	local as_root=(env)
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq &&
		"${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends postgresql
}

find_programs || { install_server >&2 && find_programs; } ||
	fail "could not install the postgresql package; install it, or set SB_TEST_DATABASE_URL"

# Not under TMPDIR, which the server's user may be unable to enter.
work=$(mktemp -d /tmp/with-postgres.XXXXXX)

# Postgres refuses to run as root.
as_owner() (
	cd "$work"
	if [ "$(id -u)" = 0 ]; then
		exec setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$@"
	fi
	exec "$@"
)

stop() {
	[ ! -f "$work/data/postmaster.pid" ] || as_owner "$programs/pg_ctl" stop --silent --pgdata data --mode immediate || true
	rm -rf "$work"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

read -r port password < <(python3 -c '
import secrets, socket
print(socket.create_server(("127.0.0.1", 0)).getsockname()[1], secrets.token_hex(16))')
echo "$password" >"$work/password"
[ "$(id -u)" != 0 ] || chown -R nobody "$work"

# Production databases sort text by a language's rules, not by bytes, so this one does too.
as_owner "$programs/initdb" --pgdata data --username test --pwfile password --auth scram-sha-256 --no-sync \
	--encoding UTF8 --locale C --locale-provider icu --icu-locale en-US >"$work/log" 2>&1 ||
	fail "could not make a database (this needs PostgreSQL 15 or later): $(tail -n 5 "$work/log")"

cat >>"$work/data/postgresql.conf" <<END
listen_addresses = '127.0.0.1'
port = $port
unix_socket_directories = ''
max_connections = 300
fsync = off
END
as_owner "$programs/pg_ctl" start --silent --wait --timeout 120 --pgdata data --log server.log ||
	fail "the server did not start: $(tail -n 20 "$work/server.log")"

export SB_TEST_DATABASE_URL="postgres://test:$password@127.0.0.1:$port/postgres?sslmode=disable"
PATH=$PATH:$programs "$@"
