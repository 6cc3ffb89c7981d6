"""Writes the same 200 signals with each codec, under librdkafka's own partitioner, between two aborted transactions."""
import json, os
from confluent_kafka import Producer

prefix = os.environ["SLUICE_PREFIX"]
for codec in ("gzip", "snappy", "lz4", "zstd"):
    producer = Producer({"bootstrap.servers": os.environ["SLUICE_BROKERS"], "transactional.id": prefix + codec, "compression.type": codec, "linger.ms": 100})
    producer.init_transactions()
    for site in ("aborted.example", "example.com", "aborted.example"):
        producer.begin_transaction()
        for page in range(200):
            signal = {"source": f"source-{page % 10}", "url": f"https://{site}/{page}"}
            producer.produce(prefix + "signals", json.dumps(signal), key=None if page % 3 else f"default:{signal['source']}")
        producer.flush()
        producer.commit_transaction() if site == "example.com" else producer.abort_transaction()
