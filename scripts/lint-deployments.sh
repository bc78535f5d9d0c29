#!/usr/bin/env bash
# Lints the Dockerfile, deployments/ and the shell scripts. `make lint-deployments` installs the tools.
set -euo pipefail
cd "$(dirname "$0")/.."

shellcheck scripts/*.sh .ci/run
hadolint Dockerfile
python3 -m json.tool deployments/seccomp.json >/dev/null

# A copy takes the example secrets, and leaves any real ones alone.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R deployments/. "$work"
cd "$work"
sed 's/=$/=example/' compose/.env.example >compose/.env
sed 's/=$/=example/' kubernetes/secrets.env.example >kubernetes/secrets.env
sed 's/=$/=example/' kubernetes/typesense.env.example >kubernetes/typesense.env

docker-compose --file compose/compose.yaml config --quiet
XDG_DATA_HOME=$work XDG_CONFIG_HOME=$work caddy validate --config compose/Caddyfile >caddy.log 2>&1 || {
	cat caddy.log >&2
	exit 1
}
kustomize build kubernetes >manifests.yaml
kubernetes-validate --strict --quiet manifests.yaml

# Rotating a caller's key must not restart the only Typesense.
typesense() { kustomize build kubernetes | sed -n '/^kind: StatefulSet/,/^---/p'; }
before=$(typesense)
echo SB_READ_KEYS=another >>kubernetes/secrets.env
diff <(echo "$before") <(typesense)
