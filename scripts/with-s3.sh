#!/usr/bin/env bash
# Runs a command beside a throwaway S3 server (SeaweedFS) on loopback:
#
#   scripts/with-s3.sh go test ./internal/store/...
#
# The command finds the server in SB_TEST_S3_ENDPOINT, AWS_ACCESS_KEY_ID and
# AWS_SECRET_ACCESS_KEY, with an empty bucket named "test". The server is the
# first of:
#
#   1. the one already running at SB_TEST_S3_ENDPOINT, which needs that bucket;
#   2. weed on PATH;
#   3. conda-forge's SeaweedFS, installed with micromamba.
set -euo pipefail

fail() {
	echo "with-s3: $*" >&2
	exit 1
}

[ $# -gt 0 ] || fail "name a command to run"
[ -z "${SB_TEST_S3_ENDPOINT:-}" ] || exec "$@"

prefix=${CACHE:-$HOME/.cache/semantic-browser}/seaweedfs
server=$(command -v weed || echo "$prefix/bin/weed")
if [ ! -x "$server" ]; then
	command -v micromamba >/dev/null ||
		fail "install micromamba, or put SeaweedFS's weed on PATH, or set SB_TEST_S3_ENDPOINT"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge seaweedfs=4.18 >&2
fi

work=$(mktemp -d)
server_pid=
stop() {
	if [ -n "$server_pid" ]; then
		# Its data is thrown away, so there is no point in waiting for a clean shutdown.
		kill -KILL "$server_pid" 2>/dev/null || true
		wait "$server_pid" 2>/dev/null || true
	fi
	# It makes a socket in /tmp for each gRPC port, and no flag moves those.
	for port in "${ports[@]}"; do
		rm -f /tmp/seaweedfs-*-"$port".sock
	done
	rm -rf "$work"
}
ports=()
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

read -r -a ports < <(python3 -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(8)]
print(*(s.getsockname()[1] for s in held))')

AWS_SECRET_ACCESS_KEY=$(python3 -c 'import secrets; print(secrets.token_hex(16))')
export AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY SB_TEST_S3_ENDPOINT=http://127.0.0.1:${ports[6]}
unset AWS_SESSION_TOKEN AWS_PROFILE

# Left to itself, the server listens on the machine's private address, opens an
# Iceberg port, and plans for volumes of 30 GB. It takes its one key from AWS_*.
(cd "$work" && exec "$server" server -dir . -ip 127.0.0.1 -ip.bind 127.0.0.1 \
	-master.port "${ports[0]}" -master.port.grpc "${ports[1]}" -master.telemetry=false -master.volumeSizeLimitMB 256 \
	-volume.port "${ports[2]}" -volume.port.grpc "${ports[3]}" -volume.max 32 -volume.minFreeSpace 100MiB \
	-filer.port "${ports[4]}" -filer.port.grpc "${ports[5]}" \
	-s3 -s3.port "${ports[6]}" -s3.port.grpc "${ports[7]}" -s3.port.iceberg 0) >"$work/log" 2>&1 &
server_pid=$!

s3() {
	curl --silent --fail --noproxy '*' --max-time 20 --output /dev/null --request "$1" \
		--aws-sigv4 aws:amz:us-east-1:s3 --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
		--header 'X-Amz-Content-Sha256: UNSIGNED-PAYLOAD' "$SB_TEST_S3_ENDPOINT/$2"
}

# It answers a few seconds before it has elected itself leader and can keep an object.
deadline=$((SECONDS + 120))
until s3 PUT test || true; s3 PUT test/ready && s3 DELETE test/ready; do
	if ! kill -0 "$server_pid" 2>/dev/null || ((SECONDS > deadline)); then
		tail -n 20 "$work/log" >&2
		fail "the server did not start; the end of its log is above"
	fi
	sleep 0.2
done

"$@"
