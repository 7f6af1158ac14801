"""Sends what recorders have left in their spools."""

import logging
import time
from contextlib import closing

from heat_engine.errors import OutputError
from heat_engine.settings import Settings
from heat_engine.transports.kafka.client import Clients, Topic
from heat_engine.transports.kafka.sender import Sender
from heat_engine.transports.kafka.spool import Spool, SpoolTakenError, topic_folder

log = logging.getLogger("heat_engine")

_TURN_SECONDS = 0.003


def forward(address: str, settings: Settings | None = None) -> int:
    """Sends all that waits on this machine for `address`, and says how many bytes. A failure loses nothing."""
    topic, settings = Topic.parse(address), settings or Settings()
    sent_bytes = 0
    try:
        for folder in sorted({path.parent for path in topic_folder(topic, settings).glob("*/*.spool")}):
            with closing(Sender(topic, Clients(topic, settings.kafka), log.warning)) as sender:
                try:
                    sender.spool = Spool(folder, limit_bytes=0)
                except SpoolTakenError:
                    log.info("a recorder is running on %s, and sends that itself", folder)
                    continue
                _drain(sender, topic)
                sent_bytes += sender.delivered_bytes
                if sender.spool.damaged_bytes:
                    log.warning("%d bytes in %s were cut or damaged", sender.spool.damaged_bytes, folder)
    except OSError as error:
        raise OutputError(f"cannot read the spool: {error}") from None
    return sent_bytes


def _drain(sender: Sender, topic: Topic) -> None:
    while not sender.is_done:
        sender.turn()
        if sender.is_away:
            raise OutputError(f"{topic} is away, and frames still wait: {sender.trouble or 'it does not answer'}")
        time.sleep(_TURN_SECONDS)
