"""Makes stations' recordings, and reads joined ones with the stock `mcap` package."""

import time
from contextlib import suppress

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from mcap.reader import make_reader

import heat_engine
from heat_engine.transports.kafka import KafkaOutput
from tests.support.scripted import MS, START_NS, Scripted


class StartingAt(Scripted):
    def __init__(self, start_ms, script=None):
        super().__init__(script)
        self._start_ms = start_ms

    def clock(self):
        return heat_engine.VirtualClock(START_NS + self._start_ms * MS)


def record(outputs, station, *, start_ms=0, seconds=1, script=None, **settings):
    settings = heat_engine.Settings(station=station, **settings)
    outputs = [heat_engine.output(output) for output in (outputs if isinstance(outputs, list) else [outputs])]
    summary = heat_engine.Recorder(StartingAt(start_ms, script), outputs, settings).run(duration_seconds=seconds)
    finish(outputs)
    return summary


def finish(outputs):
    for output in outputs:
        if isinstance(output, KafkaOutput):
            output.finish()


def messages(*paths):
    """(station, topic, sequence, time, bytes) of each, in file order."""
    found = []
    for path in paths:
        with path.open("rb") as file:
            for _, channel, message in make_reader(file, validate_crcs=True).iter_messages(log_time_order=False):
                station = channel.metadata["station"]
                found.append((station, channel.topic, message.sequence, message.log_time, message.data))
    return found


def of(station, found, topic=None):
    return [message for message in found if message[0] == station and topic in (None, message[1])]


def records(path, name):
    with path.open("rb") as file:
        return [record.metadata for record in make_reader(file).iter_metadata() if record.name == name]


def channels(path):
    with path.open("rb") as file:
        return [(channel.topic, channel.metadata) for channel in make_reader(file).get_summary().channels.values()]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)


def spooled_bytes(home):
    total = 0
    for path in home.rglob("*.spool"):
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def publish(address, path, station, **options):
    """Records to the topic and to a file, and returns once the broker has it all."""
    summary = record([address, path], station, **options)
    heat_engine.forward(address, heat_engine.Settings(kafka=options.get("kafka", {})))
    return summary


def read_topic(address):
    """(key, value) of each message, by the stock client."""
    brokers, name = address.removeprefix("kafka://").split("/")
    consumer = Consumer({"bootstrap.servers": brokers, "group.id": "test", "enable.partition.eof": True})
    consumer.assign([TopicPartition(name, 0, OFFSET_BEGINNING)])
    found = []
    while not (message := consumer.poll(60)).error():
        found.append((message.key(), message.value()))
    consumer.close()
    return found


def write_topic(address, found, partition=0):
    brokers, name = address.removeprefix("kafka://").split("/")
    producer = Producer({"bootstrap.servers": brokers, "enable.idempotence": True, "log_level": 0})
    for key, value in found:
        producer.produce(name, value, key, partition)
    assert producer.flush(60) == 0
