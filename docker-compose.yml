# Sluice on one machine: a broker, a schema registry, and one service for each stage. See docs/deployment.md.
name: sluice

x-sluice: &sluice
  build: .
  init: true
  # Holds sluice.yaml, if there is one, and the files that it names.
  working_dir: /config
  volumes:
    - ./config:/config:ro
    # Shared: each task locks its own store, so one that moves to another container finds it warm.
    - state:/data
  environment: &environment
    SLUICE_BROKERS: kafka:19092
    SLUICE_REGISTRY: http://registry:8080/apis/ccompat/v7
    SLUICE_PORT: 9464
    SLUICE_ORG: ${SLUICE_ORG:-}
  # Keys, such as OPENAI_API_KEY and GITHUB_TOKEN.
  env_file:
    - path: .env
      required: false

x-stage: &stage
  <<: *sluice
  restart: unless-stopped
  # A commit that an outage has stalled gives up after 30 seconds.
  stop_grace_period: 40s
  depends_on:
    topology: { condition: service_completed_successfully }
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - "fetch(`http://127.0.0.1:$${process.env.SLUICE_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"
    interval: 15s
    timeout: 10s
    start_period: 60s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: HOST://:9092,INTERNAL://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INTERNAL://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # A producer that came first would get topics that forget after a week.
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "127.0.0.1:9092"]
      interval: 15s
      timeout: 15s
      start_period: 60s

  registry:
    image: apicurio/apicurio-registry:3.3.0
    restart: unless-stopped
    ports: ["127.0.0.1:8081:8080"]
    depends_on:
      kafka: { condition: service_healthy }
    environment:
      # Records name their schemas by id, so the schemas must last as long as the records.
      APICURIO_STORAGE_KIND: kafkasql
      APICURIO_KAFKASQL_BOOTSTRAP_SERVERS: kafka:19092
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/apis/ccompat/v7/subjects"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  topology:
    <<: *sluice
    command: topology --partitions ${SLUICE_PARTITIONS:-4}
    depends_on:
      kafka: { condition: service_healthy }
      registry: { condition: service_healthy }

  plan: { <<: *stage, command: run --stage plan --follow }
  probe: { <<: *stage, command: run --stage probe --follow }
  rank: { <<: *stage, command: run --stage rank --follow }
  map: { <<: *stage, command: run --stage map --follow }
  sources: { <<: *stage, command: run --stage sources --follow }
  scan: { <<: *stage, command: run --stage scan --follow }
  ingest: { <<: *stage, command: run --stage ingest --follow }
  triage: { <<: *stage, command: run --stage triage --follow }
  analyze: { <<: *stage, command: run --stage analyze --follow }
  deliver: { <<: *stage, command: run --stage deliver --follow }

  # The web board and the HTTP API. It needs SLUICE_TOKEN in .env, and takes its share of every stage's work.
  board:
    <<: *stage
    profiles: [board]
    command: serve --host 0.0.0.0
    environment: { <<: *environment, SLUICE_PORT: 8080 }
    ports: ["127.0.0.1:8080:8080"]

volumes:
  kafka:
  state:
