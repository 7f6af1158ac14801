"""From a sample to the entity and its components."""

import re

import numpy as np
from google.protobuf.message import Message

from heat_engine import schema
from heat_engine.engine import Layout, Rows, Snapshot, Table
from heat_engine.nanoseconds import NS_PER_MS
from heat_engine.settings import Settings
from heat_engine.sources.simconnect.samples import Sample
from heat_engine.sources.simconnect.variables import (
    GROUPS,
    MULTIFUNCTION_DISPLAY_CIRCUITS,
    NAMED_TANKS,
    PRIMARY_DISPLAY_CIRCUITS,
)

_TABLES = {
    name: Table(group.component, group.columns(), constants=group.constants)
    for name, group in GROUPS.items()
    if group.component
}
LAYOUT = Layout(_TABLES.values(), key="U256", name="U256")

_AIRFRAMES = {
    "helicopter": schema.AIRFRAME_TYPE_ROTARY_WING,
    "airplane": schema.AIRFRAME_TYPE_FIXED_WING,
    "glider": schema.AIRFRAME_TYPE_FIXED_WING,
    "amphibian": schema.AIRFRAME_TYPE_FIXED_WING,
}
_GROUPS_OF_ANY_AIRCRAFT = ("position", "dynamics", "air", "aircraft", "gear", "avionics", "fuel_system", "atc")
_GROUPS_BY_AIRFRAME = {
    schema.AIRFRAME_TYPE_FIXED_WING: ("surfaces", "inputs", "fixed_wing"),
    schema.AIRFRAME_TYPE_ROTARY_WING: ("rotary_wing",),
    None: (),
}

# By the simulator's codes.
_ENGINE_TYPES: dict[int | None, int] = {
    0: schema.AIRCRAFT_ENGINE_TYPE_PISTON,
    1: schema.AIRCRAFT_ENGINE_TYPE_JET,
    2: schema.AIRCRAFT_ENGINE_TYPE_NONE,
    3: schema.AIRCRAFT_ENGINE_TYPE_TURBOSHAFT,
    4: schema.AIRCRAFT_ENGINE_TYPE_OTHER,
    5: schema.AIRCRAFT_ENGINE_TYPE_TURBOPROP,
}
_CROSSFEED_STATES: dict[int | None, int] = {
    0: schema.CROSSFEED_STATE_CLOSED,
    1: schema.CROSSFEED_STATE_OPEN,
    2: schema.CROSSFEED_STATE_LEFT_TO_RIGHT,
    3: schema.CROSSFEED_STATE_RIGHT_TO_LEFT,
}

_DISPLAYS = (
    ("primary_flight_display", schema.AIRCRAFT_DISPLAY_ROLE_PFD, PRIMARY_DISPLAY_CIRCUITS),
    ("multifunction_display", schema.AIRCRAFT_DISPLAY_ROLE_MFD, MULTIFUNCTION_DISPLAY_CIRCUITS),
)

_NUMBERS = np.arange(1, max(len(group.labels) for group in GROUPS.values()) + 1, dtype="u4")
_TANK_LOCATIONS = np.array(list(NAMED_TANKS.values()), float)
_TANK_NAMES = {
    "tanks": np.array([name.lower() for name in NAMED_TANKS], "S16"),
    "numbered_tanks": np.array([f"tank {number}" for number in GROUPS["numbered_tanks"].labels], "S16"),
}

# MSFS may give the key of a translation, such as "TT:ATCCOM.AC_MODEL C172.0.text", in place of the name in it.
_TRANSLATION_KEY = re.compile(r"(?:TT:)?ATCCOM\.[A-Z]+_[A-Z]+[ _](.+)\.\d+\.text")
_SQUAWK = re.compile("[0-7]{4}")


def title(sample: Sample) -> str:
    return sample.text("context", "title")


def entity_name(sample: Sample) -> str:
    return title(sample) or "Unknown Aircraft"


def airframe(sample: Sample) -> schema.AirframeType | None:
    return _AIRFRAMES.get(sample.text("context", "category").strip().casefold())


def engine_count(sample: Sample) -> int:
    count = sample.whole("context", "engine_count")
    return 1 if count is None else min(count, len(GROUPS["engines"].labels))


def is_engine_running(sample: Sample) -> bool | None:
    """Whether any is. None if that cannot be told."""
    burning = [sample.flag("engines", "combustion", row) for row in range(engine_count(sample))]
    return True if any(burning) else None if None in burning else False


def hides_its_fuel(sample: Sample) -> bool:
    """An add-on with a fuel model of its own leaves the standard variables at 0, and flies all the same."""
    if sample.number("fuel", "total_fuel_volume") != 0 or not is_engine_running(sample):
        return False
    return not any((sample[group]["stores.volume"] > 0).any() for group in _TANK_NAMES)


class Aircraft:
    """Keeps one set of tables and refills it, since little of what is derived changes from sample to sample."""

    def __init__(self, settings: Settings) -> None:
        self.user = settings.user
        """Any thread may change it. It shows from the next sample on."""
        self._interval_ns = round(settings.own_publish_interval_ms * NS_PER_MS)
        self._held = Sample()
        self._report_times = self._held["position"]["report_time.unix_milliseconds"]
        self._totals, self._tanks, self._numbered_tanks = (self._held[group] for group in ("fuel", *_TANK_NAMES))
        self._tanks["stores.location"] = _TANK_LOCATIONS
        for tanks, names in zip((self._tanks, self._numbered_tanks), _TANK_NAMES.values(), strict=True):
            tanks["stores.store_id"], tanks["stores.name"] = _NUMBERS[: len(tanks)], names
        self._outline = Snapshot()
        self._outlined_from: tuple[bytes, str | None] | None = None

    def snapshot(self, sample: Sample, report_time_ns: int) -> Snapshot:
        """The state of the aircraft, without events. It holds until the next call."""
        self._held.update(sample)
        has_position = sample.flag("position", "latitude") is not None
        self._report_times[0] = report_time_ns // NS_PER_MS if has_position else np.nan
        user = self.user
        outlined_from = sample.bytes_of("context", "atc", "fuel_system", "displays"), user
        if outlined_from != self._outlined_from:
            self._outline, self._outlined_from = _outline(self._held, user, self._interval_ns), outlined_from
        if hides_its_fuel(sample):
            return self._outline
        fuel = {_TABLES["fuel"]: self._totals, _TABLES["tanks"]: self._tanks_in_use()}
        return Snapshot(self._outline.entities, {**self._outline.tables, **fuel}, messages=self._outline.messages)

    def _tanks_in_use(self) -> Rows:
        if self._held.flag("context", "has_numbered_tanks") and len(numbered := _fitted(self._numbered_tanks)):
            return numbered
        return _fitted(self._tanks)


def _outline(sample: Sample, user: str | None, interval_ns: int) -> Snapshot:
    """All but the fuel. Its tables are views of `sample`, whose derived columns this fills."""
    entities = LAYOUT.entities(1, "interval_ns")
    entities[0] = title(sample), entity_name(sample), interval_ns
    sample["fuel_system"]["crossfeed_state"] = _CROSSFEED_STATES.get(sample.whole("fuel_system", "crossfeed"), np.nan)
    _fill_atc(sample)
    kind = airframe(sample)
    tables = {_TABLES[group]: sample[group] for group in (*_GROUPS_OF_ANY_AIRCRAFT, *_GROUPS_BY_AIRFRAME[kind])}
    tables[_TABLES["engines"]] = _engines(sample)
    messages: list[Message] = [_unit_type(sample, kind), _displays(sample)]
    if user:
        messages.append(schema.HeatUserComponent(user_name=user))
    return Snapshot(entities, tables, messages=[(0, message) for message in messages])


def _engines(sample: Sample) -> Rows:
    engines = sample["engines"][: engine_count(sample)]
    engines["index"] = _NUMBERS[: len(engines)]
    engines["engine_type"] = _ENGINE_TYPES.get(sample.whole("context", "engine_type"), np.nan)
    return engines


def _fitted(tanks: Rows) -> Rows:
    """Those that the aircraft has. The simulator answers for the others too, with zeros."""
    return tanks.compress(np.fmax(tanks["stores.volume_capacity"], tanks["stores.volume"]) > 0)


def _fill_atc(sample: Sample) -> None:
    atc = sample["atc"]
    words = (sample.text("atc", column).strip() for column in ("airline", "flight_number"))
    atc["callsign"] = " ".join(filter(None, words)).encode()
    for column, reported in (("aircraft_type", "type_or_key"), ("aircraft_model", "model_or_key")):
        key = _TRANSLATION_KEY.fullmatch(name := sample.text("atc", reported))
        atc[column] = (key[1] if key else name).encode()
    # Each digit of the code has four bits of its own.
    code = sample.whole("atc", "transponder")
    atc["squawk"] = f"{code:04x}" if code is not None and _SQUAWK.fullmatch(f"{code:04x}") else ""


def _unit_type(sample: Sample, kind: schema.AirframeType | None) -> schema.UnitTypeComponent:
    return schema.UnitTypeComponent(
        kind=schema.UNIT_KIND_PLATFORM,
        domain=schema.UNIT_DOMAIN_AIR if kind else None,
        type_name=title(sample) or None,
        airframe=kind,
        category=sample.text("context", "category") or None,
    )


def _displays(sample: Sample) -> schema.AircraftDisplayStateComponent:
    """Empty, and so absent, unless the simulator says whether the avionics have power."""
    component = schema.AircraftDisplayStateComponent()
    powered = sample.flag("displays", "powered")
    if powered is not None:
        for display_id, role, circuits in _DISPLAYS:
            failed = (f"{circuit}_partial" for circuit in circuits if sample.flag("displays", circuit))
            page = next(failed, "active") if powered else "off"
            component.displays.add(display_id=display_id, role=role, active_page=page, powered=powered)
    return component
