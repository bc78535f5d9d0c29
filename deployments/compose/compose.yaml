# One machine: the service and Typesense behind a gateway. See docs/operations.md.
name: semantic-browser

services:
  gateway:
    image: caddy:2.11
    restart: unless-stopped
    environment:
      SITE_ADDRESS: ${SITE_ADDRESS:-:80}
    ports:
      - ${HTTP_PORT:-127.0.0.1:8080}:80
      - ${HTTPS_PORT:-127.0.0.1:8443}:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [front]
    depends_on: [service]
    stop_grace_period: 160s

  service:
    image: semantic-browser
    build: ../..
    restart: unless-stopped
    # Any other SB_ setting in this file reaches the service too.
    env_file:
      - path: .env
        required: false
    environment:
      SB_API_KEYS: ${SB_API_KEYS:?copy .env.example to .env and fill it in}
      SB_TYPESENSE_URL: http://typesense:8108
      SB_TYPESENSE_API_KEY: ${TYPESENSE_API_KEY:?copy .env.example to .env and fill it in}
      SB_POOL_SIZE: ${SB_POOL_SIZE:-8}
    volumes:
      - store:/data
    networks: [front, search]
    depends_on: [typesense]
    # Requests in flight get 150 seconds.
    stop_grace_period: 160s
    mem_limit: 4g
    read_only: true
    tmpfs:
      - /tmp:size=1g,mode=1777
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true
      # Docker's default profile forbids the user namespace that Chromium's sandbox needs.
      - seccomp=../seccomp.json

  typesense:
    image: typesense/typesense:${TYPESENSE_VERSION:-0.24.1}
    restart: unless-stopped
    # A lone node peers with itself, at an address that outlasts its container.
    command: [--data-dir=/data, --peering-address=127.0.0.1]
    environment:
      TYPESENSE_API_KEY: ${TYPESENSE_API_KEY:?copy .env.example to .env and fill it in}
    volumes:
      - index:/data
    networks: [search]
    stop_grace_period: 60s
    mem_limit: 2g
    cap_drop: [ALL]
    security_opt:
      - no-new-privileges:true

networks:
  front:
  search:
    internal: true

volumes:
  certificates:
  index:
  store:
