"""Entity ids."""

_OFFSET_BASIS = 0xCBF29CE484222325
_PRIME = 0x100000001B3


def entity_id(key: str | int) -> int:
    """The id that a key gets in a recording: 64-bit FNV-1a of its UTF-8 text, or 0 for an empty key."""
    text = str(key).encode()
    if not text:
        return 0
    digest = _OFFSET_BASIS
    for byte in text:
        digest = ((digest ^ byte) * _PRIME) % 2**64
    return digest
