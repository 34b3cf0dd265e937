# docker compose up                  the service on 127.0.0.1:8000, with its sessions in Redis
# docker compose up proxy            three replicas behind 127.0.0.1:8080
# docker compose run --rm train      train a policy, and publish it to all of them
name: askback

x-askback: &askback
  build: .
  volumes:
    - models:/data/models

x-serving: &serving
  <<: *askback
  restart: unless-stopped
  environment:
    ASKBACK_STORE: redis://redis:6379
    ASKBACK_API_KEY: ${ASKBACK_API_KEY:-}
    # Safe only while the ports are published on 127.0.0.1.
    ASKBACK_ALLOW_NO_KEY: "1"
  depends_on:
    redis:
      condition: service_healthy

services:
  service:
    <<: *serving
    ports:
      - 127.0.0.1:8000:8000

  redis:
    image: redis:7-alpine
    # A turn is on disk before it is acknowledged, and is never evicted.
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes:
      - sessions:/data
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 2s
      start_period: 60s

  replica:
    <<: *serving
    profiles: [replicas]
    deploy:
      replicas: 3

  proxy:
    image: nginx:stable-alpine
    profiles: [replicas]
    restart: unless-stopped
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
    depends_on:
      replica:
        condition: service_healthy
        restart: true

  training:
    <<: *askback
    profiles: [train]
    command: [serve, --training]
    environment:
      ASKBACK_ALLOW_NO_KEY: "1"
      ASKBACK_ALLOWED_HOSTS: training,127.0.0.1

  train:
    <<: *askback
    profiles: [train]
    command: [train, --name, default, --url, "http://training:8000"]
    healthcheck:
      disable: true
    depends_on:
      training:
        condition: service_healthy

volumes:
  models:
  sessions:
