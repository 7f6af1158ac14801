"""Tells a capture that stopped in mid-packet from one that is damaged."""

import struct
from pathlib import Path

_PCAPNG_MAGIC = b"\n\r\r\n"
_BIG_ENDIAN_MARKS = (b"\xa1\xb2", b"\x1a\x2b")
_PCAP_RECORD_HEADER_BYTES = 16
_BLOCK_HEADER_BYTES = 8
_ENHANCED_PACKET_BLOCK, _ENHANCED_PACKET_HEADER_BYTES = 6, 28
# Interfaces, packets, names and statistics.
_BLOCK_TYPES = range(1, 7)
_BLOCK_OPTIONS_BYTES = 256
_LARGEST_PACKET_BYTES = 66_000


def is_cut_packet(path: Path, offset: int, size_bytes: int) -> bool:
    """Whether the `size_bytes` that end the file, from `offset` on, are the start of one believable record."""
    with path.open("rb") as file:
        start = file.read(12)
        file.seek(offset)
        head = file.read(_ENHANCED_PACKET_HEADER_BYTES)
    is_pcapng = start.startswith(_PCAPNG_MAGIC)
    order = ">" if start[8 if is_pcapng else 0 :].startswith(_BIG_ENDIAN_MARKS) else "<"
    return (_is_cut_block if is_pcapng else _is_cut_record)(head, order, size_bytes)


def _is_cut_record(head: bytes, order: str, size_bytes: int) -> bool:
    if len(head) < _PCAP_RECORD_HEADER_BYTES:
        return True
    captured_bytes, sent_bytes = struct.unpack_from(f"{order}8xII", head)
    return bool(size_bytes - _PCAP_RECORD_HEADER_BYTES < captured_bytes <= sent_bytes <= _LARGEST_PACKET_BYTES)


def _is_cut_block(head: bytes, order: str, size_bytes: int) -> bool:
    if len(head) < _BLOCK_HEADER_BYTES:
        return True
    kind, block_bytes = struct.unpack_from(f"{order}II", head)
    packet_bytes = _LARGEST_PACKET_BYTES
    if kind == _ENHANCED_PACKET_BLOCK and len(head) == _ENHANCED_PACKET_HEADER_BYTES:
        packet_bytes = min(packet_bytes, *struct.unpack_from(f"{order}20xI", head))
    return kind in _BLOCK_TYPES and size_bytes < block_bytes <= packet_bytes + _BLOCK_OPTIONS_BYTES
