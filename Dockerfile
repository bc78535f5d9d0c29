FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
# Where a proxy inspects TLS, build with --secret id=ca,src=FILE. Go reads every file in this folder.
RUN --mount=type=secret,id=ca,target=/etc/ssl/certs/build-ca.pem go mod download
COPY api api
COPY cmd cmd
COPY internal internal
# The models are the same on every platform. HF_ENDPOINT names a mirror of the hub.
ARG HF_ENDPOINT
RUN --mount=type=secret,id=ca,target=/etc/ssl/certs/build-ca.pem \
    CGO_ENABLED=0 go run -trimpath ./cmd/server models pull --models-dir /models && chmod -R a+rX /models
ARG TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath \
    -ldflags "-s -w -X semantic-browser/internal/app.Version=$VERSION" -o /semantic-browser ./cmd/server

FROM debian:bookworm-slim
# Versions are not pinned, so that each build gets Chromium's latest security fixes.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates chromium-headless-shell curl poppler-utils tesseract-ocr tini \
        fontconfig fonts-liberation fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp --shell /usr/sbin/nologin browser \
    && install -d -o browser -g browser -m 700 /data
COPY --from=build /semantic-browser /usr/local/bin/
COPY --from=build /models /usr/local/share/semantic-browser/models

# Chromium keeps its sandbox for any user but root. docs/operations.md says what that needs.
USER 10001:10001
# Only /data and /tmp are written to, so the root may be read-only.
ENV SB_LISTEN=0.0.0.0:8080 SB_DATA_DIR=/data SB_MODELS_DIR=/usr/local/share/semantic-browser/models HOME=/tmp
VOLUME /data
EXPOSE 8080
# The readiness check gives itself 20 seconds.
HEALTHCHECK --interval=30s --timeout=25s --start-period=60s \
    CMD ["curl", "--silent", "--show-error", "--fail-with-body", "--noproxy", "*", "http://127.0.0.1:8080/v1/ready"]
# tini reaps the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "semantic-browser"]
CMD ["serve"]
