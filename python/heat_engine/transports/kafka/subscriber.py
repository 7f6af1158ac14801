"""Reads every partition of a topic from given offsets, with no consumer group."""

import logging
import time
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from heat_engine.errors import SourceError
from heat_engine.transports.kafka.client import Clients, Topic

if TYPE_CHECKING:
    from confluent_kafka import KafkaError

log = logging.getLogger("heat_engine")

_POLL_SECONDS = 0.1
_REQUEST_SECONDS = 2
_LOOK_INTERVAL_SECONDS = 5
_BATCH_COUNT = 64


class Subscriber:
    """It waits for a broker that is away and for a topic that is not there yet, and finds partitions that are added."""

    def __init__(self, topic: Topic, clients: Clients, offsets: Mapping[int, int], *, from_now: bool) -> None:
        self.offsets = dict(offsets)
        """The next of each partition."""
        self.trouble = ""
        self.heard_seconds = time.monotonic()
        """When the broker last gave a message or the end of a partition."""
        self._topic, self._clients, self._from_now = topic, clients, from_now
        self._is_at_end: dict[int, bool] = {}
        self._next_look_seconds = 0.0
        self._consumer = clients.consumer(self._on_error)

    @property
    def has_reached_end(self) -> bool:
        """Of every partition, at some time."""
        return bool(self._is_at_end) and all(self._is_at_end.values())

    def poll(self) -> Iterator[tuple[int, int, bytes]]:
        """The partition, offset and value of each message that comes within a moment."""
        from confluent_kafka import KafkaException

        if time.monotonic() >= self._next_look_seconds:
            self._look_for_partitions()
        try:
            messages = self._consumer.consume(_BATCH_COUNT, _POLL_SECONDS)
        except KafkaException as failure:
            raise SourceError(f"cannot read {self._topic}: {self._clients.describe(failure.args[0])}") from None
        for message in messages:
            error, partition, offset = message.error(), message.partition() or 0, message.offset() or 0
            if error is not None and error.code() != error._PARTITION_EOF:
                self._on_error(error)
                continue
            self._hear()
            if error is not None:
                self._is_at_end[partition] = True
            else:
                yield partition, offset, message.value() or b""
                self.offsets[partition] = offset + 1

    def close(self) -> None:
        self._consumer.close()

    def _look_for_partitions(self) -> None:
        from confluent_kafka import OFFSET_BEGINNING, KafkaException, TopicPartition

        name = self._topic.name
        try:
            found = self._consumer.list_topics(name, _REQUEST_SECONDS).topics[name]
            if found.error is not None:
                self._on_error(found.error)
            added = [partition for partition in found.partitions if partition not in self._is_at_end]
            for partition in added if self._from_now else ():
                ends = self._consumer.get_watermark_offsets(TopicPartition(name, partition), _REQUEST_SECONDS)
                self.offsets.setdefault(partition, ends[1])
        except KafkaException as error:
            self._on_error(error.args[0])
        else:
            places = [TopicPartition(name, one, self.offsets.get(one, OFFSET_BEGINNING)) for one in added]
            if places:
                self._consumer.incremental_assign(places)
                if not self._is_at_end:
                    log.info("collecting from %s", self._topic)
            self._is_at_end |= dict.fromkeys(added, False)
            self._from_now = False  # All in a partition that appears later is new.
        self._next_look_seconds = time.monotonic() + (_LOOK_INTERVAL_SECONDS if self._is_at_end else 5 * _POLL_SECONDS)

    def _hear(self) -> None:
        self.trouble, self.heard_seconds = "", time.monotonic()

    def _on_error(self, error: "KafkaError") -> None:
        text = self._clients.describe(error)
        if error.fatal():
            raise SourceError(f"cannot read {self._topic}: {text}")
        if not self.trouble:
            log.warning("waiting for %s: %s", self._topic, text)
        if not self.trouble or error.code() not in (error._ALL_BROKERS_DOWN, error._TRANSPORT, error._TIMED_OUT):
            self.trouble = text
