"""Asks the plug-in for a survey, listens to DIS meanwhile, and writes what was found. They talk through files."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from heat_engine.capture import Journal, Source
from heat_engine.engine import TickTime
from heat_engine.errors import SourceError, UsageError
from heat_engine.sources.mace.install import TABLE_FILE, unused_backup
from heat_engine.sources.mace.survey.conclusions import conclude
from heat_engine.sources.mace.survey.findings import Findings
from heat_engine.sources.mace.survey.observations import Observations, read_observations
from heat_engine.sources.mace.survey.overheard import Overheard
from heat_engine.sources.mace.survey.table_file import TableFile

_REQUEST, _ANSWER, _LISTING = "HeatBridge.survey.request", "HeatBridge.survey.jsonl", "HeatBridge.survey.txt"
_SHORTEST_SECONDS, _LONGEST_SECONDS = 1, 300
_POLL_SECONDS, _PICK_UP_SECONDS, _FINISH_SECONDS = 0.05, 5, 30


@dataclass(frozen=True)
class Outcome:
    seen: Observations
    findings: Findings
    heard_count: int
    """The entities on DIS."""
    paired_count: int
    """The surveyed entities that were found among them."""
    table: Path
    old_table: Path | None
    """Where the table went as it was, if it has changed."""
    listing: Path


def survey(plugin_folder: Path, seconds: float, dis: Source | None) -> Outcome:
    """Surveys the MACE that runs the plug-in in `plugin_folder`. `dis` hears that MACE's own DIS."""
    if not _SHORTEST_SECONDS <= seconds <= _LONGEST_SECONDS:
        raise UsageError(f"a survey takes from {_SHORTEST_SECONDS} to {_LONGEST_SECONDS} seconds")
    path, listing, overheard = plugin_folder / TABLE_FILE, plugin_folder / _LISTING, Overheard()
    if not path.is_file():
        raise UsageError(
            f"there is no {TABLE_FILE} in {plugin_folder}: run `heat mace install`, or give --plugin-folder"
        )
    try:
        # Excel locks the file, which had better be known before the survey than after it.
        with path.open("r+b") as file:
            TableFile(file.read())
        with _listening(dis, overheard) as listen:
            answer = _ask(plugin_folder, seconds, listen)
        with answer.open(encoding="utf-8", errors="replace") as lines:
            seen = read_observations(lines)
        listing.write_text("\n".join(_listing(seen)) + "\n", encoding="utf-8", errors="replace")
        twins, table = overheard.twins(seen.entities), TableFile(path.read_bytes())
        findings = conclude(seen, twins, table)
        old_table = _save(path, table, findings)
    except OSError as error:
        raise SourceError(f"cannot write {error.filename}: {error.strerror}. Is it open in another program?") from None
    return Outcome(seen, findings, overheard.entity_count, len(twins), path, old_table, listing)


@contextmanager
def _listening(dis: Source | None, overheard: Overheard) -> Iterator[Callable[[], None]]:
    """Gives a function that takes in what has been heard since its last call."""
    if dis is None:
        yield lambda: None
        return
    clock = dis.clock()

    def listen() -> None:
        dis.poll(now_ns := clock.now_ns())
        overheard.hear(dis.sample(TickTime(now_ns, None, now_ns)), time.time())

    dis.open(Journal(clock))
    try:
        dis.start_session()
        yield listen
    finally:
        dis.close()


def _ask(folder: Path, seconds: float, listen: Callable[[], None]) -> Path:
    request, answer = folder / _REQUEST, folder / _ANSWER

    def comes_true(condition: Callable[[], bool], within_seconds: float) -> bool:
        deadline = time.monotonic() + within_seconds
        while not condition() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            listen()
        return condition()

    draft = request.with_suffix(".draft")
    draft.write_text(str(seconds))
    draft.replace(request)
    try:
        # The plug-in takes away any earlier answer before it takes the request.
        if not comes_true(lambda: not request.exists(), _PICK_UP_SECONDS):
            raise SourceError(
                f"no plug-in answers in {folder}: start MACE with HEAT bridge enabled. "
                "A plug-in of an earlier release cannot survey: run `heat mace install`"
            )
    finally:
        request.unlink(missing_ok=True)
    if not comes_true(answer.exists, seconds + _FINISH_SECONDS):
        raise SourceError("the plug-in did not finish its survey: is MACE still running?")
    return answer


def _save(path: Path, table: TableFile, findings: Findings) -> Path | None:
    before = table.to_bytes()
    for entry in findings.accepted:
        table.accept(entry)
    table.propose(findings.proposed)
    if table.to_bytes() == before:
        return None
    backup, draft = unused_backup(path), path.with_suffix(".draft")
    backup.write_bytes(path.read_bytes())
    draft.write_bytes(table.to_bytes())
    draft.replace(path)
    return backup


def _listing(seen: Observations) -> Iterator[str]:
    for title, subjects in (("From an entity", seen.entities), ("From the mission", [seen.mission])):
        yield from (f"{title}: path, type, and values from the first to the last", "")
        for path in sorted({path for subject in subjects for path in subject.changes}):
            member = seen.members[path]
            yield f"{path}    {member.type}{f' {member.names}' if member.names else ''}    {seen.samples(path)}"
        yield ""
    yield from (f"NOT READ {path}: {reason}" for path, reason in seen.skipped.items())
