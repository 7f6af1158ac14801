"""Frames over Apache Kafka. Its libraries are an extra, so nothing imports them until an address has been given."""

from heat_engine.transports.kafka.forwarding import forward
from heat_engine.transports.kafka.output import KafkaOutput

__all__ = ["KafkaOutput", "forward"]
