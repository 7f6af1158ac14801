"""A decoder of `delta` chunks, as docs/recordings.md specifies them. It expects sound files."""

import zlib
from dataclasses import dataclass, field
from io import BytesIO

import zstandard

MOVED, SAME, PATCHED, EXPECT, NEW, LITERAL = range(6)
WIDTHS = (8, 4)


@dataclass
class Track:
    piece: bytearray
    slots: list
    """The offset and width of each."""
    trends: dict = field(default_factory=dict)
    """By offset, the step and the bend."""
    successor: "Track | None" = None


class Decoder:
    def decode(self, chunk):
        """The records of a chunk. It must be given the chunks in order, from one that stands alone."""
        data = BytesIO(chunk.data[39:])
        if data.read(8) == bytes(8):
            self.shapes, self.tracks, self.last = [], [], Track(bytearray(), [])
        self.ops, self.literals = BytesIO(stream(data)), BytesIO(stream(data))
        self.residuals = {width: residuals(stream(data), BytesIO(stream(data))) for width in WIDTHS}
        records = b"".join(self.follow(op[0]) for op in iter(lambda: self.ops.read(1), b""))
        assert (len(records), zlib.crc32(records)) == (chunk.uncompressed_size, chunk.uncompressed_crc)
        return records

    def follow(self, op):
        if op == LITERAL:
            return self.literals.read(varint(self.ops))
        if op == EXPECT:
            self.last.successor = self.tracks[varint(self.ops)]
            return b""
        if op == NEW:
            size, slots = self.shape(varint(self.ops))
            self.last.successor = Track(bytearray(self.literals.read(size)), slots)
            self.tracks.append(self.last.successor)
        track = self.last = self.last.successor
        if op == PATCHED:
            track.piece[:] = map(int.__xor__, track.piece, self.literals.read(len(track.piece)))
        if op in (MOVED, PATCHED):
            for offset, width in track.slots:
                move(track, offset, width, next(self.residuals[width]))
        return bytes(track.piece)

    def shape(self, number):
        if number == len(self.shapes):
            size, slots = varint(self.ops), []
            for width in WIDTHS:
                end = 0
                for _ in range(varint(self.ops)):
                    end += varint(self.ops) + width
                    slots.append((end - width, width))
            self.shapes.append((size, slots))
        return self.shapes[number]


def move(track, offset, width, residual):
    def wrapped(number):
        return (number + 256**width // 2) % 256**width - 256**width // 2

    step, bend = track.trends.get(offset, (0, 0))
    new_step = wrapped(residual + (step + bend if abs(bend) < abs(step) else 0))
    track.trends[offset] = new_step, wrapped(new_step - step)
    value = int.from_bytes(track.piece[offset : offset + width], "little") + new_step
    track.piece[offset : offset + width] = wrapped(value).to_bytes(width, "little", signed=True)


def residuals(sizes, data):
    for size in (size for pair in sizes for size in (pair & 15, pair >> 4)):
        zigzag = int.from_bytes(data.read(size), "little")
        yield (zigzag >> 1) ^ -(zigzag & 1)


def stream(data):
    size, stored = varint(data), data.read(varint(data))
    return stored if len(stored) == size else zstandard.decompress(stored)


def varint(data):
    (byte,) = data.read(1)
    return byte if byte < 0x80 else byte & 0x7F | varint(data) << 7
