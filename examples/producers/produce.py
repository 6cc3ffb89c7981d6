"""Publishes one made-up scan and a decision as Avro. Needs: pip install 'confluent-kafka[avro]'"""

import os
from datetime import datetime, timezone
from pathlib import Path

from confluent_kafka import Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"
PREFIX = os.environ.get("SLUICE_PREFIX", "")

registry = SchemaRegistryClient({"url": os.environ.get("SLUICE_REGISTRY", "http://localhost:8081/apis/ccompat/v7")})
producer = Producer({
    "bootstrap.servers": os.environ.get("SLUICE_BROKERS", "localhost:9092"),
    "transactional.id": f"{PREFIX}python-scanner",
    "transaction.timeout.ms": 10_000,
    "partitioner": "murmur2_random",  # Java's partitioner: with it, Sluice need not forward the record
    "compression.type": "zstd",
})


def send(name, schema, **event):
    topic = PREFIX + name
    serialize = AvroSerializer(registry, (SCHEMAS / f"{schema}.avsc").read_text())
    event = {"org": "default", "source": "python-scanner", "at": datetime.now(timezone.utc), **event}
    value = serialize(event, SerializationContext(topic, MessageField.VALUE))
    producer.produce(topic, value, key=f"{event['org']}:{event['source']}")


producer.init_transactions()
producer.begin_transaction()
send("signals", "Signal", cycle="c1", url="https://example.com/python", title="A profiler for notebooks")
send("scan-events", "ScanEvent", cycle="c1", type="scan-completed")
send("kill-decisions", "Decision", subject="acme/python", decision="KILL", forever=False)
producer.commit_transaction()
