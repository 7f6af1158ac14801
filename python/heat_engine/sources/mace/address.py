"""Where the recorder listens for the plug-in."""

from typing import NamedTuple, Self
from urllib.parse import urlsplit

from heat_engine.errors import UsageError

DEFAULT_ADDRESS = "mace://127.0.0.1:17310"


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Either part may be left out."""
        default = urlsplit(DEFAULT_ADDRESS)
        try:
            parts = urlsplit("mace://" if text.lower() == "mace" else text if "://" in text else f"mace://{text}")
            if parts.scheme != "mace" or parts.path.strip("/") or parts.query or parts.fragment or parts.username:
                raise ValueError
            port = default.port if parts.port is None else parts.port
        except ValueError:
            raise UsageError(f"'{text}' is not an address such as {DEFAULT_ADDRESS}") from None
        return cls(parts.hostname or str(default.hostname), port or 0)

    def __str__(self) -> str:
        return f"mace://[{self.host}]:{self.port}" if ":" in self.host else f"mace://{self.host}:{self.port}"
