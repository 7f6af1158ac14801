"""Collects what stations publish to a Kafka topic into the file that merging their recordings would give."""

import json
import logging
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from heat_engine.errors import OutputError, RecordingError, SourceError
from heat_engine.recording.file import RecordingFile
from heat_engine.settings import Settings
from heat_engine.stations.ledger import Ledger, Ranges
from heat_engine.stations.merging import Joining, Merged, PathText, offsets_in_ns
from heat_engine.stations.staging import Staging
from heat_engine.stations.writer import check_output
from heat_engine.transports.kafka.client import Clients, Topic
from heat_engine.transports.kafka.subscriber import Subscriber

log = logging.getLogger("heat_engine")

COLLECTION_RECORD = "heat.collection"

_CHECKPOINT_INTERVAL_SECONDS = 600
_PATIENCE_SECONDS = 15
"""With `to_end`, how long the broker may give nothing."""
_SHOWN_GAP_LIMIT = 10


class _Start(NamedTuple):
    ledger: Ledger
    offsets: dict[int, int]
    replaces_output: bool


def collect(
    address: str,
    output: PathText,
    settings: Settings | None = None,
    *,
    duration_seconds: float | None = None,
    to_end: bool = False,
    from_now: bool = False,
    stop: threading.Event | None = None,
    clock_offsets_seconds: Mapping[str, float] | None = None,
    overwrite: bool = False,
) -> Merged:
    """Collects until `stop` is set, the time is up or, with `to_end`, all that the topic holds has been read.

    It begins with the oldest message, or with `from_now` the next. If `output` is an earlier collection of the same
    topic it goes on from where that stopped, unless `overwrite` has it start afresh.
    """
    topic, output, offsets_ns = Topic.parse(address), Path(output), offsets_in_ns(clock_offsets_seconds)
    check_output(output, may_exist=True)
    with closing(Staging(output)) as staging:
        clients = Clients(topic, (settings or Settings()).kafka)
        start = _Start(Ledger(is_late=from_now), {}, replaces_output=overwrite)
        if checkpoint := None if overwrite else staging.checkpoint():
            start = _resume(topic, checkpoint, output)
        earlier = None if start.replaces_output else _earlier_collection(output)
        if earlier and not checkpoint:
            start = _resume(topic, _state_of(earlier), output)
        subscriber = Subscriber(topic, clients, start.offsets, from_now=start.ledger.is_late and not start.offsets)
        if overwrite:
            staging.clear()
        run = _Run(topic, subscriber, start.ledger, staging, replaces_output=start.replaces_output)
        with closing(subscriber):
            run.read(stop or threading.Event(), duration_seconds, to_end)
        return run.finish(output, earlier, offsets_ns)


class _Run:
    def __init__(
        self, topic: Topic, subscriber: Subscriber, ledger: Ledger, staging: Staging, *, replaces_output: bool
    ) -> None:
        self._topic, self._subscriber, self._ledger, self._staging = topic, subscriber, ledger, staging
        self._replaces_output = replaces_output

    def read(self, stop: threading.Event, duration_seconds: float | None, to_end: bool) -> None:
        subscriber = self._subscriber
        end_seconds = time.monotonic() + (float("inf") if duration_seconds is None else duration_seconds)
        checkpoint_seconds = 0.0
        while not stop.is_set() and time.monotonic() < end_seconds and not (to_end and subscriber.has_reached_end):
            for partition, offset, value in subscriber.poll():
                if time.monotonic() >= checkpoint_seconds:
                    self._save()
                    checkpoint_seconds = time.monotonic() + _CHECKPOINT_INTERVAL_SECONDS
                self._take(partition, offset, value)
            if to_end and time.monotonic() - subscriber.heard_seconds > _PATIENCE_SECONDS:
                if checkpoint_seconds:
                    self._save()
                raise SourceError(f"cannot read {self._topic}: {subscriber.trouble or 'it does not answer'}")

    def finish(self, output: Path, earlier: RecordingFile | None, offsets_ns: Mapping[str, int]) -> Merged:
        if self._ledger.foreign_count:
            log.warning("%d messages on the topic are not a station's, and were left out", self._ledger.foreign_count)
        if not self._ledger.sessions:
            self._staging.clear()
            raise SourceError(f"nothing came from {self._topic}: {self._subscriber.trouble or 'no station published'}")
        self._save()
        self._report_gaps()
        log.info("joining what has come into %s", output)
        joining = Joining([earlier, *self._staging.files()] if earlier else self._staging.files(), offsets_ns)
        for station in offsets_ns.keys() - joining.clocks.keys():
            log.warning("there is no station '%s' to offset", station)
        for session in joining.sessions:
            if progress := self._ledger.sessions.get(session.id):
                # These replace those of an earlier run, since what was missing then may have come.
                session.counters |= self._ledger.counters(progress)
        merged = joining.write(output, [(COLLECTION_RECORD, {"state": json.dumps(self._state())})], overwrite=True)
        self._staging.clear()
        return replace(merged, duplicate_count=merged.duplicate_count + self._ledger.duplicate_count)

    def _take(self, partition: int, offset: int, value: bytes) -> None:
        session_count = len(self._ledger.sessions)
        if arrival := self._ledger.take(partition, offset, value):
            if len(self._ledger.sessions) > session_count:
                log.info("station %s has joined", arrival.packet.station)
            if arrival.skipped:
                log.warning("a gap: %d frames of station %s have not come", arrival.skipped, arrival.packet.station)
            self._staging.write(partition, arrival)

    def _save(self) -> None:
        self._staging.save(self._state() | {"replaces_output": self._replaces_output})

    def _state(self) -> dict[str, Any]:
        offsets = self._ledger.resume_offsets(self._subscriber.offsets)
        return {"topic": self._topic.name, "offsets": offsets, "ledger": self._ledger.saved()}

    def _report_gaps(self) -> None:
        for progress in self._ledger.sessions.values():
            if missing := progress.missing_frames():
                log.warning("station %s lacks frames %s", progress.station, _ranges_text(missing))
            if self._ledger.is_cut(progress):
                log.warning("a session of station %s breaks off at frame %d", progress.station, progress.frame_count)
            elif not progress.has_ended:
                log.warning("station %s has not ended its session: collect again for the rest", progress.station)


def _ranges_text(ranges: Ranges) -> str:
    texts = [str(first) if first == last else f"{first} to {last}" for first, last in ranges[:_SHOWN_GAP_LIMIT]]
    return ", ".join(texts) + (" and more" if len(ranges) > _SHOWN_GAP_LIMIT else "")


def _earlier_collection(output: Path) -> RecordingFile | None:
    if not output.exists():
        return None
    try:
        if _state_of(file := RecordingFile(output)):
            return file
    except RecordingError:
        pass
    raise OutputError(f"{output} already exists and is no collection: choose another name, or replace it with --force")


def _state_of(file: RecordingFile) -> str:
    return dict(file.records).get(COLLECTION_RECORD, {}).get("state", "")


def _resume(topic: Topic, text: str, output: Path) -> _Start:
    try:
        state = json.loads(text)
        if state["topic"] != topic.name:
            raise OutputError(f"{output} is a collection of topic {state['topic']}: choose another name, or --force")
        offsets = {int(partition): int(offset) for partition, offset in state["offsets"].items()}
        ledger = Ledger(state["ledger"])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise OutputError(f"cannot tell where collecting {output} stopped: start afresh with --force") from None
    log.info("going on from where %s stopped", output)
    return _Start(ledger, offsets, state.get("replaces_output", False))
