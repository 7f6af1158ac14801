"""DIS from a pcap or pcapng file, on the file's own time."""

from pathlib import Path

from heat_engine import _native
from heat_engine.capture import Journal, Status, VirtualClock
from heat_engine.errors import SourceError
from heat_engine.rules.publishing import PublishIntervals
from heat_engine.settings import Settings
from heat_engine.sources.dis.capture_end import is_cut_packet
from heat_engine.sources.dis.feed import MISSION_STATES, Feed
from heat_engine.sources.dis.report import Report, other_exercise_warning

_LONG_SURVEY_BYTES = 500_000_000


class FileFeed(Feed):
    def __init__(self, path: Path, settings: Settings) -> None:
        self.clock = VirtualClock(0)
        self._path = path
        self._named_exercise = settings.dis_exercise
        self._longest_interval_ns = PublishIntervals(settings).longest_ns
        self._held_back_until_ns = 0
        """Until then a publish interval may be holding back news, so no tick is idle."""

    def open(self, journal: Journal) -> int:
        try:
            size_bytes = self._path.stat().st_size
            if not self._path.is_file():
                raise ValueError("is not a file")
            if size_bytes > _LONG_SURVEY_BYTES:
                journal.inform(f"looking through {self._path} for DIS")
            self._capture = _native.DisCapture(self._path)
            unread_bytes = size_bytes - self._capture.readable_bytes
            is_damaged = unread_bytes > 0 and not is_cut_packet(self._path, self._capture.readable_bytes, unread_bytes)
        except OSError as error:
            raise self._unreadable(error) from None
        except ValueError as fault:
            raise SourceError(f"{self._path} {fault}") from None
        self.clock.sleep_until(self._capture.next_time_ns or 0)
        journal.describe("dis", f"capture {self._path.name}, UDP port {', '.join(map(str, self._capture.ports))}")
        exercise = self._choose_exercise(journal)
        self._report_damage(journal, unread_bytes, is_damaged=is_damaged)
        self._journal = journal
        return exercise

    def _choose_exercise(self, journal: Journal) -> int:
        entity_counts = self._capture.entities_by_exercise
        exercise = self._capture.largest_exercise if self._named_exercise is None else self._named_exercise
        if exercise is None or exercise not in entity_counts:
            found = ", ".join(map(str, entity_counts))
            raise SourceError(f"{self._path} holds nothing of DIS exercise {exercise}, only of {found}")
        journal.describe("dis exercise", str(exercise))
        for other, count in entity_counts.items():
            if other != exercise:
                journal.warn(other_exercise_warning(other, exercise, count))
        return exercise

    def _report_damage(self, journal: Journal, unread_bytes: int, *, is_damaged: bool) -> None:
        if is_damaged:
            journal.warn(f"{self._path} is damaged at byte {self._capture.readable_bytes:,}, and is read only so far")
            journal.lose("bytes of the capture beyond its damage", unread_bytes)
        elif unread_bytes > 0:
            journal.warn(f"the last packet of {self._path} is cut short, and is left out")
            journal.count("bytes of a cut last packet", unread_bytes)
        if late_count := self._capture.late_pdus:
            remedy = "Wireshark's reordercap sorts a capture"
            journal.warn(
                f"time falls in {self._path}, and {late_count:,} PDUs take a later one than their own: {remedy}"
            )
            journal.lose("entity reports that are out of order in the capture", self._capture.late_states)
        journal.lose("damaged packets in the capture", self._capture.unreadable_packets)
        journal.count("datagrams with a fragment missing from the capture", self._capture.incomplete_datagrams)

    def poll(self, traffic: _native.DisTraffic, report: Report, time_ns: int) -> Status:
        capture = self._capture
        try:
            has_played = capture.play(traffic, time_ns)
        except OSError as error:
            raise self._unreadable(error) from None
        if has_played:
            self._held_back_until_ns = time_ns + self._longest_interval_ns
        state, progress = MISSION_STATES[traffic.state], capture.position / capture.readable_bytes
        packet_ns = capture.next_time_ns
        if has_played and traffic.needs_another_tick:
            return Status(state, progress=progress)
        if packet_ns is None or time_ns < self._held_back_until_ns:
            return Status(state, progress=progress, is_finished=packet_ns is None)
        return Status(state, progress=progress, idle_until_ns=min(packet_ns, traffic.next_timeout_ns or packet_ns))

    def account(self, report: Report) -> None:
        report.count()

    def end_session(self, traffic: _native.DisTraffic) -> None:
        capture = self._capture
        if capture.next_time_ns is not None and traffic.state != "stopped":
            percent = min(99, 100 * capture.position // capture.readable_bytes)
            text = f"stopped before the end of {self._path.name}, {percent}% of the way through"
            self._journal.inform(text)
            self._journal.note("dis", text)

    def close(self) -> None:
        del self._capture

    def _unreadable(self, error: OSError) -> SourceError:
        return SourceError(f"cannot read {self._path}: {error.strerror or error}")
