# The site and two workers, with PostgreSQL, Valkey and OpenSearch. See docs/deployment.md.
name: tevo

x-tevo: &tevo
  build: .
  init: true
  restart: unless-stopped
  environment:
    TEVO_DATABASE_URL: postgres://tevo:${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD of letters and digits in .env}@database/tevo
    TEVO_BROKER_URL: redis://broker:6379/0
    TEVO_SEARCH_URL: http://search:9200
    TEVO_IMPORT_FOLDER: /import
    TEVO_SITE_URL: ${TEVO_SITE_URL:-}
    TEVO_PROXY: ${TEVO_PROXY:-}
  volumes:
    - home:/data
    - ${TEVO_IMPORT_FOLDER:-./import}:/import:ro
  networks: [default, servers]
  depends_on:
    database: {condition: service_healthy}
    broker: {condition: service_healthy}
    search: {condition: service_healthy}

services:
  site:
    <<: *tevo
    command: [serve, --host, 0.0.0.0, --builds, "0"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 60s

  worker:
    <<: *tevo
    command: [worker, --builds, "2", --requests, "0"]
    scale: 2

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tevo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [servers]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tevo]
      interval: 5s
      start_period: 60s

  broker:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, ""]
    networks: [servers]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s

  search:
    image: opensearchproject/opensearch:3
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["search:/usr/share/opensearch/data"]
    networks: [servers]
    healthcheck:
      test: [CMD, curl, -fs, "http://127.0.0.1:9200/_cluster/health"]
      interval: 5s
      start_period: 120s

networks:
  servers: {internal: true}

volumes:
  home:
  database:
  search:
