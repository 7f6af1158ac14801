"""Follows the link's reports on the tick thread, and hands the aircraft to the recorder."""

import time
from collections.abc import Mapping
from dataclasses import replace

from heat_engine.capture import Journal, MissionState, Source, Status
from heat_engine.capture.outages import Outages
from heat_engine.engine import Snapshot, TickTime
from heat_engine.errors import SourceError
from heat_engine.nanoseconds import NS_PER_SECOND
from heat_engine.settings import Settings
from heat_engine.sources.simconnect import aircraft, debug
from heat_engine.sources.simconnect.addresses import local_addresses, names_no_place, parse_address
from heat_engine.sources.simconnect.client import Connected, Refused, Switched, Unavailable, Unreadable
from heat_engine.sources.simconnect.flight import FlightFilter, FlightSample, Hold, simulation_rate
from heat_engine.sources.simconnect.link import Dropped, Incompatible, Report, SimulatorLink, Unreachable
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.transitions import Transitions
from heat_engine.sources.simconnect.wire import Quit

# Ticks may come faster than the simulator's frames, and repeat the latest sample until it is this old.
_STALE_NS = NS_PER_SECOND
_SILENCES_BEFORE_RECONNECTING = 3
_UNREADABLE = "SimConnect packets that could not be read"


class SimConnectSource(Source):
    """The user's aircraft in Microsoft Flight Simulator or Prepar3D.

    `address` is `simconnect`, for a simulator on this machine, or `simconnect://HOST:PORT`.

    Times in here are those of `time.perf_counter_ns`, since the recorder's clock may step as a session starts.
    """

    is_cockpit = True
    name = "simconnect"
    layout = aircraft.LAYOUT

    def __init__(self, address: str = "simconnect", settings: Settings | None = None) -> None:
        self._settings = settings or Settings()
        self._is_searching = names_no_place(address)
        places = self._settings.sim_connect_addresses if self._is_searching else [address]
        self._addresses = [parse_address(place) for place in places]
        self._silence_ns = round(self._settings.sim_connect_silence_seconds * NS_PER_SECOND)
        self._flight = FlightFilter(skip_menus=self._settings.sim_connect_skip_menus)
        self._aircraft = aircraft.Aircraft(self._settings)
        self._transitions = Transitions(extended=self._settings.extended_events)
        self._simulator: str | None = None
        """What is connected."""
        self._was_connected = False
        self._has_stopped = True
        """No simulator has been reached since the start, or since one quit."""
        self._is_in_session = False
        self._has_missing_variables = False
        self._announced: object = None
        self._clock_ns: int | None = None
        self._now_ns = 0
        self._expecting_since_ns = 0
        self._flown_seconds = 0.0
        self._rate = 1.0
        self._sample_count = 0
        self._newest: Sample | None = None
        """Whether of a flight or not."""
        self._newest_ns = 0
        self._published: FlightSample | None = None
        self._snapshot = Snapshot()

    def open(self, journal: Journal) -> None:
        self._journal = journal
        self._outages = Outages(journal)
        self._link = SimulatorLink(
            lambda: self._addresses or local_addresses(),
            {str(role): name for role, name in self._settings.prepar3d_variables.items()},
            self._settings.sim_connect_silence_seconds * _SILENCES_BEFORE_RECONNECTING,
        )

    def poll(self, time_ns: int) -> Status:
        if self._clock_ns is not None and self._state() is MissionState.RUNNING:
            self._flown_seconds += (time_ns - self._clock_ns) / NS_PER_SECOND * self._rate
        self._clock_ns, self._now_ns = time_ns, time.perf_counter_ns()
        for report_ns, report in self._link.reports():
            self._take(report, min(report_ns, self._now_ns))
            if isinstance(report, Quit):
                break  # The recorder must see the stop before any next simulator.
        if self._simulator:
            self._watch_for_silence()
            self._announce_hold()
        return Status(self._state(), simulation_time_seconds=self._flown_seconds)

    def start_session(self) -> None:
        self._transitions = Transitions(extended=self._settings.extended_events)
        self._is_in_session = True
        if self._flight.latest and not self._is_current(self._flight.latest):
            # An operator may start long after the last flight, and its end belongs in no new recording.
            self._published, self._snapshot = self._flight.latest, Snapshot()
        elif self._flight.latest is not self._published:
            self._snapshot = Snapshot()  # The last session's aircraft has no stay to end in this one.

    def sample(self, time: TickTime) -> Snapshot:
        self._clock_ns = time.time_ns
        flown = self._flight.latest
        if flown is None:
            return self._preview()
        if flown is self._published:
            return self._snapshot if self._is_current(flown) else Snapshot()
        if self._snapshot.entities is not None and self._published and flown.stay != self._published.stay:
            # The aircraft leaves in this tick and arrives afresh in the next, so that no track joins the two places.
            self._snapshot = Snapshot()
            return Snapshot(self.layout.entities(0))
        self._published = flown
        self._snapshot = self._aircraft.snapshot(flown.sample, self._on_clock(flown.time_ns))
        if aircraft.hides_its_fuel(flown.sample):
            name = aircraft.entity_name(flown.sample)
            self._journal.warn(f"{name} reports no fuel while its engines run, so its fuel is left out")
        events = self._transitions.advance(flown)
        return replace(self._snapshot, events=events) if events else self._snapshot

    def set_user(self, user: str | None) -> None:
        self._aircraft.user = user

    def end_session(self) -> None:
        self._outages.end(self._on_clock(self._now_ns), "the recording ends with the simulator still lost")
        self._is_in_session = False
        if self._has_stopped:
            self._flown_seconds = 0

    def close(self) -> None:
        self._link.close()

    def debug_values(self) -> Mapping[str, str]:
        simulator, hold, newest = self._simulator, self._flight.hold, self._newest
        if not simulator:
            return {"simulator": "not connected"}
        values = {"simulator": simulator, "state": hold.value if hold else "flying", "samples": str(self._sample_count)}
        return values | debug.shown_values(newest) if newest else values

    def _preview(self) -> Snapshot:
        """The aircraft as it stands in a pause, during which `heat check` or an operator may start capture."""
        if self._simulator and self._newest and self._flight.is_paused_at(self._newest):
            return self._aircraft.snapshot(self._newest, self._on_clock(self._newest_ns))
        return Snapshot()

    def _state(self) -> MissionState:
        if self._has_stopped:
            return MissionState.STOPPED if self._was_connected else MissionState.UNDEFINED
        return MissionState.PAUSED if self._flight.hold else MissionState.RUNNING

    def _is_current(self, flown: FlightSample) -> bool:
        return self._simulator is not None and self._now_ns - flown.time_ns < _STALE_NS

    def _on_clock(self, time_ns: int) -> int:
        return (self._clock_ns or 0) - (self._now_ns - time_ns)

    def _take(self, report: Report, time_ns: int) -> None:
        match report:
            case Sample():
                self._take_sample(report, time_ns)
            case Switched():
                self._flight.switch(report.switch, report.is_on)
            case Connected():
                self._connect(report, time_ns)
            case Unavailable():
                self._report_missing(report.names)
            case Refused():
                self._journal.warn(report.reason)
            case Unreadable():
                if _UNREADABLE not in self._journal.counters()[1]:
                    self._journal.warn(report.reason)
                self._journal.lose(_UNREADABLE)
            case Quit():
                self._quit(time_ns)
            case Dropped():
                self._simulator = None
                self._journal.lose(_UNREADABLE, report.is_garbled)
                self._report_outage(f"lost the simulator: {report.reason}")
            case Incompatible():
                if not (self._is_searching or self._was_connected):
                    raise SourceError(report.reason)
                self._announce(Incompatible, report.reason)
            case Unreachable() if self._announced is not Incompatible:
                places = ", ".join(map(str, self._addresses))
                where = f"at {places} ({report.reason})" if places else "on this machine"
                self._announce(Unreachable, f"waiting for a simulator {where}")

    def _connect(self, connected: Connected, time_ns: int) -> None:
        self._simulator, self._was_connected, self._has_stopped = connected.description, True, False
        self._newest, self._expecting_since_ns = None, time_ns
        self._flight.connect(connected.simulator)
        self._journal.describe("simulator", connected.description)
        self._journal.inform(f"connected to {connected.description}")
        self._announced = None

    def _quit(self, time_ns: int) -> None:
        self._simulator, self._has_stopped = None, True
        self._flight.end()
        if self._is_in_session and not self._settings.auto_start_transport:
            self._report_outage("the simulator has quit")
        else:
            self._outages.end(self._on_clock(time_ns), "the simulator has quit")
            self._journal.inform("the simulator has quit")

    def _take_sample(self, sample: Sample, time_ns: int) -> None:
        self._newest = sample
        self._newest_ns = self._expecting_since_ns = time_ns
        self._sample_count += 1
        self._outages.end(self._on_clock(time_ns), "the simulator is back")
        if not self._flight.see(sample, time_ns):
            self._journal.count("samples from a pause or a menu", self._is_in_session)
        elif (rate := simulation_rate(sample)) != self._rate:
            self._rate = rate
            self._journal.describe("simulation rate", f"{rate:g}")

    def _report_missing(self, names: list[str]) -> None:
        if names:
            self._journal.warn(f"the simulator does not supply these, so their fields stay absent: {', '.join(names)}")
        if names or self._has_missing_variables:
            self._journal.describe_not_captured(", ".join(names))
        self._has_missing_variables = bool(names)

    def _watch_for_silence(self) -> None:
        if self._flight.is_held_by_simulator:
            self._expecting_since_ns = self._now_ns
            self._outages.end(self._on_clock(self._now_ns), "the simulator is back")
        elif self._now_ns - self._expecting_since_ns >= self._silence_ns:
            self._report_outage(f"the simulator has sent no data for {self._settings.sim_connect_silence_seconds:g} s")

    def _report_outage(self, reason: str) -> None:
        if self._is_in_session:
            self._outages.begin(self._on_clock(self._expecting_since_ns), reason)
        else:
            self._journal.warn(reason)

    def _announce_hold(self) -> None:
        hold = self._flight.hold
        if hold is None and isinstance(self._announced, Hold) and self._is_in_session:
            self._announce(None, "the flight goes on")
        elif hold is None:
            self._announced = None
        elif hold is not Hold.WAITING:
            self._announce(hold, f"not capturing: {hold.value}")

    def _announce(self, subject: object, text: str) -> None:
        """Says it once for as long as the subject stays the same."""
        if subject is not self._announced:
            self._announced = subject
            self._journal.inform(text)
