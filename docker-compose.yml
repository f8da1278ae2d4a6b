# A whole farm on one machine. docs/operations.md says how to make its secrets, start it and scale it.
name: crowdfarm

x-service: &service
  restart: unless-stopped
  logging:
    options: { max-size: 20m, max-file: "5" }

x-checking: &checking
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 30s

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: crowdfarm
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it in .env; see docs/operations.md}

x-farm-settings: &farm-settings
  <<: *s3-keys
  AWS_ENDPOINT_URL: http://s3:8333
  CROWDFARM_DATABASE_URL: postgresql://crowdfarm:${POSTGRES_PASSWORD:?set it in .env; see docs/operations.md}@postgres:5432/crowdfarm
  CROWDFARM_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env; see docs/operations.md}@redis:6379
  CROWDFARM_STORAGE_URL: s3://crowdfarm/blobs

x-crowdfarm: &crowdfarm
  <<: *service
  build: { context: ., dockerfile: infra/Dockerfile }
  # Reaps the stage processes of a worker that is killed.
  init: true
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    s3: { condition: service_healthy }

services:
  api:
    <<: *crowdfarm
    command: [api, --host, 0.0.0.0]
    environment:
      <<: *farm-settings
      CROWDFARM_ADMIN_TOKEN: ${CROWDFARM_ADMIN_TOKEN:?set it in .env; see docs/operations.md}
    ports: ["${API_ADDRESS:-127.0.0.1}:7420:7420"]
    healthcheck:
      <<: *checking
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

  worker:
    <<: *crowdfarm
    # Workers on one machine cannot see each other, so each is told its share of it.
    command: [worker, --slots, "${WORKER_SLOTS:-2}", --memory, "${WORKER_MEMORY_MB:-8000}", --grace, "120"]
    environment: *farm-settings
    # Longer than --grace, so that jobs which are still running are handed back rather than lost.
    stop_grace_period: 150s
    deploy: { replicas: 2 }

  postgres:
    <<: *service
    image: postgres:15-bookworm
    command: [postgres, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_USER: crowdfarm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env; see docs/operations.md}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      <<: *checking
      # Over TCP, since the server that first sets up the database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, crowdfarm]

  redis:
    <<: *service
    image: redis:7.0-bookworm
    user: redis
    # Settings go in by standard input, since every user of the machine can read a command line.
    command:
      - sh
      - -c
      - |
        exec redis-server - <<END
        requirepass $$REDISCLI_AUTH
        maxmemory-policy noeviction
        save ""
        END
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env; see docs/operations.md}
    healthcheck:
      <<: *checking
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  s3:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    # Only the S3 port asks for a key, so the others stay inside the container. The first write makes the bucket.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment: *s3-keys
    volumes: [blobs:/data]
    healthcheck:
      <<: *checking
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]

volumes:
  database:
  blobs:
