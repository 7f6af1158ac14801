"""`heat convert`."""

from heat_engine.cli import reading
from heat_engine.cli.console import ExitStatus
from heat_engine.cli.merge import CompressionOption, OutputOption, report
from heat_engine.cli.options import ForceOption
from heat_engine.recording import conversion
from heat_engine.settings import Compression


def convert(
    files: reading.FilesArgument,
    output: OutputOption,
    compression: CompressionOption = None,
    start: reading.FromOption = None,
    end: reading.ToOption = None,
    force: ForceOption = False,
) -> ExitStatus:
    """Rewrite recordings with another compression, or cut a stretch of time out of them."""
    first, last = (None if text is None else reading.parse_time(text) for text in (start, end))
    chosen = compression or Compression.ZSTD
    with reading.working(output) as progress:
        written = conversion.convert(
            files, output, compression=chosen, start=first, end=last, overwrite=force, progress=progress
        )
    return report(written)
