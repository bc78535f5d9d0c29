#!/bin/sh
# Prints a page as Markdown, and checks a quote against it. Needs curl and jq.
# Usage: sh quote.sh URL QUOTE
set -eu

post() {
	curl --silent --show-error --fail-with-body "${SB_URL:-http://127.0.0.1:8080}$1" \
		--header "X-API-Key: ${SB_API_KEY:-}" --header 'Content-Type: application/json' --data @-
}

page=$(jq -n --arg url "$1" '{$url}' | post /v1/read)
printf '%s' "$page" | jq -r .markdown
printf '%s' "$page" | jq --arg quote "$2" '{snapshotId, quotes: [$quote]}' | post /v1/citations |
	jq -r '.results[0] | .match, .occurrences[].url'
