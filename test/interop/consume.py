"""Prints the url of each card in board-queue, decoded with nothing but the registry."""
import os
from confluent_kafka import Consumer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext

topic = os.environ["SLUICE_PREFIX"] + "board-queue"
decode = AvroDeserializer(SchemaRegistryClient({"url": os.environ["SLUICE_REGISTRY"]}))
consumer = Consumer({"bootstrap.servers": os.environ["SLUICE_BROKERS"], "group.id": topic, "enable.partition.eof": True})
unread = set(consumer.list_topics(topic).topics[topic].partitions)
consumer.assign([TopicPartition(topic, partition, 0) for partition in unread])
while unread:
    message = consumer.poll()
    if message.error():
        unread.discard(message.partition())
    else:
        print(decode(message.value(), SerializationContext(topic, MessageField.VALUE))["url"])
consumer.close()
