# One process with SQLite:   docker compose up -d
# PostgreSQL and workers:    set POSTGRES_PASSWORD in .env, then
#                            docker compose --profile postgres up -d

x-hearhear: &hearhear
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    HEARHEAR_DATABASE: ${POSTGRES_PASSWORD:+postgresql://hearhear@postgres/hearhear}
    PGPASSWORD: ${POSTGRES_PASSWORD:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
      required: false
  init: true
  restart: unless-stopped
  stop_grace_period: 15s

services:
  hearhear:
    <<: *hearhear
    # The web page stays inside the container until a token guards it.
    command: serve ${HEARHEAR_API_TOKEN:+--host 0.0.0.0}
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *hearhear
    profiles: [postgres]
    command: worker
    deploy:
      replicas: 3
    healthcheck:
      disable: true  # A worker serves no page. The others take over from one that stalls.

  postgres:
    profiles: [postgres]
    image: postgres:15
    environment:
      POSTGRES_USER: hearhear
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hearhear]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  postgres:
