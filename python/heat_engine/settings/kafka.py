"""The settings of a kafka:// output, and of `heat collect`."""

from collections.abc import Iterator, Mapping

from pydantic import Field, field_validator

from heat_engine.errors import UsageError
from heat_engine.settings.base import SettingsGroup

_FIXED = {
    "the address names the brokers": ("bootstrap.servers", "metadata.broker.list"),
    "frames would be lost or come out of order": (
        "acks",
        "request.required.acks",
        "delivery.timeout.ms",
        "message.timeout.ms",
        "enable.idempotence",
        "enable.gapless.guarantee",
        "delivery.report.only.error",
        "transactional.id",
    ),
    "the collector keeps its own place": ("auto.offset.reset", "enable.auto.commit", "enable.partition.eof"),
}


class KafkaSettings(SettingsGroup):
    kafka: dict[str, str] = Field(default={}, exclude=True, repr=False)
    """A table of librdkafka settings, such as `security.protocol`. It is never stored in a recording."""

    kafka_spool_folder: str = Field(default="~/.heat/spool", min_length=1)
    """Where frames wait while the broker is away."""

    kafka_spool_megabytes: float = Field(default=10_000, ge=0, le=1e9)
    """How much may wait there. The disk's last gigabyte is never taken. 0 is no spool."""

    @field_validator("kafka", mode="before")
    @classmethod
    def _flatten(cls, table: object) -> dict[str, str]:
        # Not a ValueError, whose report would show the table with its passwords.
        if not isinstance(table, Mapping):
            raise UsageError("setting Kafka is a table: give its entries as Kafka.NAME=VALUE")
        entries = dict(_entries(table, ""))
        for reason, names in _FIXED.items():
            if fixed := next((name for name in names if name in entries), None):
                raise UsageError(f"setting Kafka.{fixed} cannot be changed: {reason}")
        return entries


def _entries(table: Mapping[object, object], prefix: str) -> Iterator[tuple[str, str]]:
    """TOML reads `security.protocol` as one table inside another."""
    for key, value in table.items():
        name = prefix + str(key).strip().lower()
        if isinstance(value, Mapping):
            yield from _entries(value, f"{name}.")
        elif isinstance(value, list):
            yield name, ",".join(map(str, value))
        else:
            yield name, str(value).lower() if isinstance(value, bool) else str(value)
