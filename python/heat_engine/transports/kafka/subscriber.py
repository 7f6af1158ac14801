"""Reads every partition of a topic from given offsets, with no consumer group."""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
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


@dataclass
class TopicPlace:
    """How far a topic has been read, and what has gone from it unread."""

    topic_id: str = ""
    """A topic that is deleted and made again keeps its name and gets another id. The first release saved none."""
    offsets: dict[int, int] = field(default_factory=dict)
    """The next of each partition."""
    losses: Counter[str] = field(default_factory=Counter)


class Subscriber:
    """A reader of one topic, which moves `place` on as it reads.

    It waits for a broker that is away and for a topic that is not there yet, and finds partitions that are added.
    """

    def __init__(self, topic: Topic, clients: Clients, place: TopicPlace, *, from_now: bool) -> None:
        self.place = place
        self.trouble = ""
        self.heard_seconds = time.monotonic()
        """When the broker last gave a message or the end of a partition."""
        self._topic, self._clients, self._from_now = topic, clients, from_now
        self._is_at_end: dict[int, bool] = {}
        self._next_look_seconds = 0.0
        self._has_begun = bool(place.offsets)
        self._consumer, self._admin = clients.consumer(self._on_error), clients.admin()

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
            self._move_to(partition, offset)
            if error is not None:
                self._is_at_end[partition] = True
            else:
                yield partition, offset, message.value() or b""
                self.place.offsets[partition] = offset + 1

    def close(self) -> None:
        self._consumer.close()

    def _move_to(self, partition: int, offset: int) -> None:
        """A partition that no longer has the offset that was asked for goes on with the first that it has."""
        if (expired_count := offset - self.place.offsets[partition]) > 0:
            log.warning("%d messages on %s expired before they were collected", expired_count, self._topic)
            self.place.losses["messages that expired before they were collected"] += expired_count
        self.place.offsets[partition] = offset

    def _look_for_partitions(self) -> None:
        from confluent_kafka import KafkaException, TopicCollection

        name = self._topic.name
        try:
            found = self._consumer.list_topics(name, _REQUEST_SECONDS).topics[name]
            if found.error is not None:
                raise KafkaException(found.error)
            described = self._admin.describe_topics(TopicCollection([name]), request_timeout=_REQUEST_SECONDS)
            self._follow(str(described[name].result().topic_id), list(found.partitions))
        except KafkaException as error:
            self._on_error(error.args[0])
        self._next_look_seconds = time.monotonic() + (_LOOK_INTERVAL_SECONDS if self._is_at_end else 5 * _POLL_SECONDS)

    def _follow(self, topic_id: str, partitions: list[int]) -> None:
        from confluent_kafka import OFFSET_BEGINNING, TopicPartition

        place, name = self.place, self._topic.name
        if place.topic_id not in ("", topic_id):
            log.warning(
                "%s has been made anew, so all of it is read, and what the old one still had is gone", self._topic
            )
            place.losses["topics that were made anew, with whatever had not been collected"] += 1
            place.topic_id, place.offsets, self._is_at_end = topic_id, {}, {}
            self._consumer.close()
            self._consumer = self._clients.consumer(self._on_error)
        added = [partition for partition in partitions if partition not in self._is_at_end]
        # Offsets without an id may be another topic's. Reading it all again costs only time, as repeats are dropped.
        is_in_doubt = self._has_begun and not place.topic_id and not self._from_now
        place.offsets |= {one: self._first_offset(one) for one in added if one not in place.offsets}
        if added:
            starts = dict.fromkeys(added, OFFSET_BEGINNING) if is_in_doubt else place.offsets
            self._consumer.incremental_assign([TopicPartition(name, one, starts[one]) for one in added])
            if not self._is_at_end:
                log.info("collecting from %s", self._topic)
        self._is_at_end |= dict.fromkeys(added, False)
        place.topic_id, self._has_begun = topic_id, True

    def _first_offset(self, partition: int) -> int:
        from confluent_kafka import TopicPartition

        if self._has_begun:
            return 0  # All in a partition that appears later is wanted.
        low, high = self._consumer.get_watermark_offsets(TopicPartition(self._topic.name, partition), _REQUEST_SECONDS)
        if low and not self._from_now:
            log.warning("the oldest %d messages of partition %d had expired before collecting began", low, partition)
        return high if self._from_now else low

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
