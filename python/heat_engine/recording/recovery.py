"""Makes a sound, indexed file out of what can be read of a cut or damaged one."""

from dataclasses import dataclass, field
from pathlib import Path

from heat_engine.errors import OutputError
from heat_engine.storage import Joining, MissingStretch, OpenedFiles, PathText, RecordingFile


@dataclass(frozen=True)
class Recovery:
    """What `recover` saved."""

    frame_count: int
    missing_frame_count: int
    """How many frames damage took from between those that were saved. How many followed a cut, nothing can tell."""
    fault: str | None
    """What was wrong with the file, if anything."""
    missing: list[MissingStretch] = field(default_factory=list)
    losses: dict[str, int] = field(default_factory=dict)
    """All that the new file lacks, the recorder's own losses included."""


def recover(path: PathText, output: PathText, *, overwrite: bool = False) -> Recovery:
    """Writes all that can be read of `path` to `output`, with a record of what is missing. `path` is left as it is."""
    file, output = RecordingFile(path), Path(output)
    if output.exists() and output.samefile(file.path):
        raise OutputError(f"cannot write {output}: it is the file that is being recovered")
    joining = Joining(OpenedFiles([file]), {})
    joining.keep_identity()
    written = joining.write(output, file.compression_of_a_copy, overwrite=overwrite)
    # In a file without damage, a jump is one that the recorder has already counted.
    missing_count = sum(each.skipped_count for each in joining.sessions) if file.fault and file.fault.is_damage else 0
    fault = file.fault.text if file.fault else None
    return Recovery(sum(written.frame_counts.values()), missing_count, fault, written.missing, written.losses)
