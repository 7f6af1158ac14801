"""A topic's address, and clients for it whose errors show no secret."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self, TypeVar

from heat_engine.errors import HeatError, UsageError

if TYPE_CHECKING:
    from confluent_kafka import Consumer, KafkaError, Producer
    from confluent_kafka.admin import AdminClient

_Client = TypeVar("_Client")

_BROKER = r"(?:[\w.-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?"
_ADDRESS = re.compile(rf"kafka://({_BROKER}(?:,{_BROKER})*)/([\w.-]{{1,249}})/?", re.ASCII | re.IGNORECASE)
_SECRET_NAME = re.compile(r"password|passphrase|secret|pem|jaas|token|username|oauthbearer\.config|_key$")

_COMMON = {"client.id": "heat", "log_level": 0, "reconnect.backoff.max.ms": 1000, "socket.keepalive.enable": True}
_PRODUCER = {
    "enable.idempotence": True,
    "enable.gapless.guarantee": True,
    "delivery.timeout.ms": 0,  # A message that expired would leave a gap.
    "partitioner": "murmur2_random",  # As Java clients have it.
    "compression.type": "lz4",
}
_CONSUMER = {
    "group.id": "heat-collect",  # The library wants one. The group is never joined.
    "enable.auto.commit": False,
    "enable.partition.eof": True,
    "auto.offset.reset": "earliest",
    "fetch.queue.backoff.ms": 10,
}


@dataclass(frozen=True)
class Topic:
    brokers: str
    name: str

    @classmethod
    def parse(cls, address: str) -> Self:
        """Reads a topic's address. No error repeats the address, in case it holds a password."""
        if "@" in address or "?" in address:
            raise UsageError("a Kafka address takes no user, password or option: give those in the setting Kafka")
        match = _ADDRESS.fullmatch(address.strip())
        if not match or match[2] in (".", ".."):
            raise UsageError("a Kafka address is kafka://HOST:PORT/TOPIC, with letters, digits and . _ - in the topic")
        if not all(0 < int(port) < 65536 for port in re.findall(r":(\d+)(?:,|$)", match[1])):
            raise UsageError("a Kafka address has a port from 1 to 65535")
        if not all(map(find_spec, ("confluent_kafka", "filelock"))):
            raise HeatError('Kafka needs confluent-kafka and filelock: pip install "heat-engine[kafka]"')
        return cls(match[1].lower(), match[2])

    def __str__(self) -> str:
        return f"kafka://{self.brokers}/{self.name}"


class Clients:
    """Makes clients with the user's settings on top of ours. They connect by themselves, in the background."""

    def __init__(self, topic: Topic, settings: Mapping[str, str]) -> None:
        self._topic = topic
        self._settings = settings

    def producer(self, on_error: Callable[["KafkaError"], None]) -> "Producer":
        from confluent_kafka import Producer

        return self._make(Producer, _PRODUCER | {"error_cb": on_error})

    def consumer(self, on_error: Callable[["KafkaError"], None]) -> "Consumer":
        from confluent_kafka import Consumer

        return self._make(Consumer, _CONSUMER | {"error_cb": on_error})

    def admin(self) -> "AdminClient":
        from confluent_kafka.admin import AdminClient

        return self._make(AdminClient, {})

    def describe(self, error: "KafkaError") -> str:
        return self._without_secrets(error.str())

    def _make(self, kind: Callable[[dict[str, Any]], _Client], ours: Mapping[str, Any]) -> _Client:
        from confluent_kafka import KafkaException

        try:
            return kind({**_COMMON, **ours, **self._settings, "bootstrap.servers": self._topic.brokers})
        except KafkaException as error:
            cause = self.describe(error.args[0])
        except (TypeError, ValueError, AttributeError) as error:  # For the settings that take a Python object.
            cause = self._without_secrets(str(error))
        raise UsageError(f"setting Kafka is refused: {cause}")

    def _without_secrets(self, text: str) -> str:
        secrets = [value for name, value in self._settings.items() if value and _SECRET_NAME.search(name)]
        for secret in sorted(secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return " ".join(text.split())
