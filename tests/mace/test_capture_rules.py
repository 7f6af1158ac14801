"""The rules on pictures made by hand, through the engine."""

import random

import numpy as np
import pytest

from benches.mace_workload import MaceWorkload
from heat_engine import Settings, UsageError, entity_id, schema
from heat_engine.engine import Engine, TickTime
from heat_engine.rules.arrays import ABSENT, KeyIndex
from heat_engine.rules.mace import MaceRules, Picture, formats
from heat_engine.rules.mace.cells import NOBODY
from heat_engine.rules.mace.formats import EMITTERS, ENTITIES, FLIGHT, SELECTION, TRANSMITTER, VICTIMS, WARNINGS
from heat_engine.sources.mace import MaceSource
from heat_engine.sources.synthetic.battle import Battle
from tests.mace.expected import COMPONENTS, USER, component_names
from tests.support import Stored, components

AIR, LAND, SEA = schema.UNIT_DOMAIN_AIR, schema.UNIT_DOMAIN_LAND, schema.UNIT_DOMAIN_SURFACE
AEROPLANE = {"domain": AIR, "airframe": schema.AIRFRAME_TYPE_FIXED_WING}


def rows_of(table, rows):
    made = table.rows(len(rows))
    for number, row in enumerate(rows):
        for name, value in row.items():
            made[name][number] = value
    return made


class Capture:
    def __init__(self, **settings):
        self._rules = MaceRules(Settings(**settings))
        self._engine = Engine(self._rules.layout)
        self.stored, self.seconds = Stored(), 0

    def take(self, picture, callbacks=None):
        """A tick, a second after the last. Gives its events."""
        self.seconds += 1
        time = TickTime(self.seconds * 10**9, self.seconds)
        frame = self._engine.tick(self._rules.snapshot(picture, callbacks or {}, time, USER), time)
        frames = [schema.SimulationFrame.FromString(bytes(frame))] if frame else []
        self.stored.frames += frames
        return Stored(frames).pairs()

    def tick(self, entities, callbacks=None):
        """`entities` is {key: {cell: value, or table: [row, ...]}}."""
        cells = [{"key": key} | {c: v for c, v in one.items() if isinstance(c, str)} for key, one in entities.items()]
        tables = {ENTITIES: rows_of(ENTITIES, [*cells, {}])}
        for table in formats.OF_ENTITIES:
            rows = [row | {"entity": at} for at, one in enumerate(entities.values()) for row in one.get(table, [])]
            tables[table] = rows_of(table, rows)
        return self.take(Picture(tables), {kind: rows_of(kind, rows) for kind, rows in (callbacks or {}).items()})

    def published(self, key):
        states = (state for frame in self.stored.frames for state in frame.entities)
        return [components(state.entity) for state in states if state.entity.id == entity_id(key)]


def battle(**settings):
    capture, fought = Capture(**settings), Battle(20)
    for seconds in range(1, 20):
        capture.take(*fought.advance(seconds, 0))
    return capture


@pytest.mark.parametrize(
    ("setting", "left_out"),
    [
        ("CaptureEmissions", {"emission"}),
        ("CaptureSensorContacts", {"sensor_contacts"}),
        ("CaptureAirEnvironment", {"air_data"}),
        ("CaptureFlightDetail", {"generic_aircraft", "fwa_data", "fwa_control_surfaces"}),
    ],
)
def test_a_toggle_takes_out_its_components_and_no_event(setting, left_out):
    stored = battle(**{setting: False}).stored
    assert component_names(stored.frames) == COMPONENTS - left_out
    assert stored.verbs == battle().stored.verbs


def test_platform_state_mode_chooses_what_repeats():
    always = {"world_position", "dynamics", "resource_stores", "generic_aircraft", "air_data", "fwa_data", "emission"}
    always |= {"fwa_control_surfaces", "sensor_contacts", "receiver_environment", "heat_user", "cloud_data"}
    state = {"health", "aircraft_lighting", "ground_vehicle_lighting", "target_data", "linked_entity"}
    for mode, repeated in (("OnChange", always), ("EveryTick", always | state)):
        capture, fought = Capture(PlatformStateMode=mode), Battle(20)
        for _ in range(2):
            capture.take(*fought.advance(0.2, 0))
        assert component_names(capture.stored.frames[1:]) == repeated


def test_each_class_has_its_own_interval_and_transitions_do_not_wait_for_it():
    names = ("Own", "Air", "Ground", "Sea", "Munition", "Other")
    capture = Capture(**{f"{name}PublishIntervalMs": 1000 * n for n, name in enumerate(names, 1)})
    entities = {
        1: {"domain": AIR, "internal": 1, "manual": 1},
        2: {"domain": AIR, "internal": 0, "manual": 1},
        3: {"domain": LAND},
        4: {"domain": SEA},
        5: {"domain": AIR, "kind": schema.UNIT_KIND_MUNITION},
        6: {},
    }
    verbs = [[v for v, _, _ in capture.tick(entities | {6: {"target": 1 if n == 2 else NOBODY}})] for n in range(60)]
    assert [len(capture.published(key)) for key in entities] == [60, 30, 20, 15, 12, 10]
    assert verbs[:5] == [[], [], ["TARGETLOCKED"], ["TARGETRELEASED"], []]


@pytest.mark.parametrize("is_extended", [False, True])
def test_extended_events_close_the_gaps(is_extended):
    def state(is_on):
        return {
            1: AEROPLANE
            | {FLIGHT: [{"overspeed_warning": is_on}], SELECTION: [{"weapon": b"GBU-12" * is_on}]}
            | {EMITTERS: [{"emitter_id": 1, "mode": b"STT" if is_on else b"RWS"}], VICTIMS: [{"victim": 2}] * is_on}
        }

    capture = Capture(ExtendedEvents=is_extended)
    assert [verb for verb, _, _ in capture.tick(state(1))] == ["RADAR_EMISSION_STARTED", "JAMMED"]
    raised = [getattr(payload, "state", verb) for verb, _, payload in capture.tick(state(0))]
    assert (
        raised == ["overspeed_warning_off", "weapon_selection_cleared", "MODE_CHANGED", "JAMMING_ENDED"] * is_extended
    )


def test_a_state_that_is_unknown_for_a_while_changes_only_if_it_comes_back_different():
    capture = Capture()
    flags = [255, 1, 255, 1, 255, 0]
    states = [[one.state for _, _, one in capture.tick({1: AEROPLANE | {FLIGHT: [{"on_ground": f}]}})] for f in flags]
    assert states == [[], [], [], [], [], ["airborne"]]


def test_transitions_agree_with_sets_whatever_comes_goes_or_fails_to_read():
    chance, capture, known, grounded = random.Random(0), Capture(ExtendedEvents=True), {}, {}
    verbs = {
        EMITTERS: ("RADAR_EMISSION_STARTED", "RADAR_EMISSION_STOPPED", "emitter_id"),
        WARNINGS: ("ESM_CONTACT_DETECTED", "ESM_CONTACT_LOST", "emitter_id"),
    }
    for _ in range(60):
        entities, now, expected = {}, {}, []
        for key in chance.sample(range(30), 25):
            unread, is_leaving, on_ground = (
                chance.choice([*verbs, *[None] * 8]),
                chance.random() < 0.1,
                chance.randrange(2),
            )
            entities[key] = AEROPLANE | {"leaving": is_leaving, FLIGHT: [{"on_ground": on_ground}]}
            entities[key]["unread"] = formats.unread_bit(unread) if unread else 0
            if grounded.get(key, on_ground) != on_ground:
                expected.append(("STATE_CHANGED", entity_id(key), "grounded" if on_ground else "airborne"))
            for table, (start, stop, cell) in verbs.items():
                listed = chance.choices(range(4), k=chance.randrange(4))
                entities[key][table] = [{cell: number} for number in listed]
                before = known.get((key, table), set())
                now[key, table] = before if table is unread else set(listed)
                expected += [(start, entity_id(key), number) for number in now[key, table] - before]
                if is_leaving:
                    expected += [(stop, entity_id(key), number) for number in now[key, table] - before]
                    del now[key, table]
        for (key, table), before in known.items():
            expected += [(verbs[table][1], entity_id(key), number) for number in before - now.get((key, table), set())]
        raised = [
            (verb, id_, getattr(one, "state", None) or one.emitter_id) for verb, id_, one in capture.tick(entities)
        ]
        assert sorted(raised) == sorted(expected)
        known = now
        grounded = {key: one[FLIGHT][0]["on_ground"] for key, one in entities.items() if not one["leaving"]}


def test_a_radio_follows_its_reports_and_times_out():
    capture = Capture()
    reports = [{"key": 1, "radio_id": 2, "frequency": 1e6}, {"key": 1, "radio_id": 2, "frequency": 300e6}, {"key": 9}]
    capture.tick({1: {}}, {TRANSMITTER: reports})
    capture.tick({1: {}}, {TRANSMITTER: [{"key": 1, "radio_id": 1, "frequency": 29e6}]})
    for _ in range(26):
        capture.tick({1: {}})
    radios = [(tick, one["radio"][0]) for tick, one in enumerate(capture.published(1)) if "radio" in one]
    assert [(tick, radio.band, len(radio.radios)) for tick, radio in radios] == [
        (0, schema.RADIO_BAND_UHF, 1),
        (1, schema.RADIO_BAND_HF, 2),
        (25, schema.RADIO_BAND_HF, 1),
        (26, 0, 0),
    ]


def test_lasing_starts_anew_after_a_pause_in_its_reports():
    capture = Capture()
    reports = [{"key": 1, "other_key": 2, "simulation_time_seconds": seconds} for seconds in (0, 10, 20, 33)]
    assert len(capture.tick({}, {formats.DESIGNATOR: reports})) == 2


@pytest.mark.parametrize("target_when_off", [2, NOBODY])
def test_a_laser_that_is_switched_off_raises_nothing_until_it_is_on_again(target_when_off):
    steps = [(1, 2, 5), (3, 2, 5), (1, target_when_off, 0), (1, target_when_off, 0), (3, 2, 5), (1, 2, 7)]
    reports = [
        {"key": key, "other_key": target, "power": power, "simulation_time_seconds": at, "order": at}
        for at, (key, target, power) in enumerate(steps)
    ]
    events = Capture().tick({}, {formats.DESIGNATOR: reports})
    assert [(designator, lased.power) for _, designator, lased in events] == [
        (entity_id(key), power) for key, power in ((1, 5), (3, 5), (1, 7))
    ]


def test_an_event_about_nobody_has_no_entity():
    ((_, shooter, shot),) = Capture().tick({}, {formats.FIRED: [{"munition": 0}]})
    assert (shooter, shot.bullet_entity_id, shot.HasField("target_entity_id")) == (0, entity_id(0), False)


def test_keys_are_found_as_a_dictionary_finds_them():
    chance = np.random.default_rng(0)
    for count, step in ((0, 1), (1, 1), (3000, 1), (3000, 2**40), (3000, 2**52 - 1)):
        keys, sought = (chance.integers(0, 4000, n).astype(np.uint64) * np.uint64(step) for n in (count, 500))
        first = {key: place for place, key in reversed(list(enumerate(keys.tolist())))}
        assert KeyIndex(keys).find(sought).tolist() == [first.get(key, ABSENT) for key in sought.tolist()]


def test_a_user_that_is_no_guid_is_refused():
    with pytest.raises(UsageError, match="GUID"):
        MaceSource().set_user("Maverick")


def test_the_benchmark_workload_has_every_component_and_changes_every_tick():
    frames = {}
    for core in ("rust", "python"):
        workload = MaceWorkload(120, core=core)
        frames[core] = [bytes(workload.tick()) for _ in range(10)]
    assert frames["rust"] == frames["python"]
    parsed = [schema.SimulationFrame.FromString(frame) for frame in frames["rust"]]
    assert component_names(parsed) == COMPONENTS
    assert all(frame.removed_entity_ids and frame.events for frame in parsed[1:])
