"""Beams, locks, jamming, IFF, radios and data links."""

import math

import pytest

from heat_engine import schema
from tests.dis import pdus
from tests.dis.captures import Recorded, id_of, pcap_bytes, record_file
from tests.dis.pdus import JAMMING, SEARCH, TRACKING, beam, emission, iff, radar, state, system, transmitter

STARTED, STOPPED = "RADAR_EMISSION_STARTED", "RADAR_EMISSION_STOPPED"
LOCKED, RELEASED = "TARGETLOCKED", "TARGETRELEASED"


@pytest.fixture
def record_with_owner(record):
    """Entity 1 is there from 0 s to the end, at 100 s."""

    def record_timeline(*timeline, **settings):
        return record((0, state(1, version=7)), *timeline, (100, pdus.pdu(20, bytes(28))), **settings)

    return record_timeline


def test_a_beam_fills_the_emission_component(record):
    recorded = record((0, state(1) + emission(1, system(beam(2, SEARCH, [5]), number=3))))
    [emitter], [listed] = (picture := recorded.last(1)["emission"]).emitters, picture.targets
    assert (emitter.emitter_id, emitter.beam_id, emitter.function) == (3, 2, schema.EMITTER_FUNCTION_SEARCH)
    assert (emitter.frequency, emitter.pulse_width, emitter.azimuth_sweep) == pytest.approx(
        (9.5e9, 2e-6, math.degrees(0.5))
    )
    assert (listed.emitter_id, listed.beam_id, listed.target_entity_id) == (3, 2, id_of(5))
    [(verb, owner, start)] = recorded.stored.pairs()
    assert (verb, owner, start.emitter_id, start.beam_id, start.active) == (STARTED, id_of(1), 3, 2, True)


@pytest.mark.parametrize(
    ("ending", "stops_at"),
    [
        (radar(1, off=True), 5),
        (emission(1, system()), 5),
        (state(1, appearance=pdus.DEACTIVATED), 5),
        (emission(1, system(number=2)), 25.1),
        (emission(1, system(beam(2))), 5),
        (emission(1, system(beam(2)), is_change=True), 25.1),
        (emission(1, system(beam(2)), version=7), 25.1),
        (emission(1), 25.1),
        (emission(1, system(beam(off=True)), version=6), 29.1),
    ],
    ids=[
        "deactivated",
        "no beams",
        "entity leaves",
        "another system",
        "left out of a heartbeat",
        "left out of a change",
        "left out in DIS 7",
        "no systems",
        "padding before DIS 7",
    ],
)
def test_how_a_beam_ends(record_with_owner, ending, stops_at):
    recorded = record_with_owner((1, radar(1)), (5, ending))
    events = zip(recorded.timeline(), recorded.stored.pairs(), strict=True)
    assert [event for event, (*_, payload) in events if payload.beam_id == 1] == [(1, STARTED), (stops_at, STOPPED)]


def test_all_that_is_active_ends_when_its_entity_times_out(record):
    recorded = record((0, state(1) + radar(1, TRACKING, [2])), (10, radar(1, TRACKING, [2])), (15, state(1)))
    assert recorded.timeline() == [(0, STARTED), (0, LOCKED), (12.1, STOPPED), (12.1, RELEASED)]


def test_systems_and_beams_may_come_in_separate_pdus(record):
    parts = [system(beam(1), number=2), system(beam(2), number=1), system(beam(1), number=1)]
    recorded = record((0, state(1)), *[(at, emission(1, part, version=7)) for at, part in enumerate(parts)])
    assert [(it.emitter_id, it.beam_id) for it in recorded.last(1)["emission"].emitters] == [(1, 1), (1, 2), (2, 1)]
    assert recorded.stored.verbs == {STARTED: 3}


def test_beams_are_walked_by_their_counts_and_not_their_lengths(record):
    short = system(beam(1, TRACKING, [2, 3], words=13), beam(2, words=13), words=31)
    picture = record((0, state(1) + emission(1, short, system(beam(9), number=2)))).last(1)["emission"]
    assert ([it.beam_id for it in picture.emitters], len(picture.targets)) == ([1, 2, 9], 2)


def test_only_tracking_and_guidance_functions_lock_and_unknown_ones_are_kept(record):
    functions = [*range(26), 51, 52, 71]
    recorded = record((0, state(1) + emission(1, system(*[beam(n, n, [100 + n]) for n in functions], words=0))))
    assert [lock.target_entity_id for lock in recorded.payloads(LOCKED)] == [
        id_of(100 + n) for n in (4, 5, 6, 7, 11, 22, 23, 24)
    ]
    assert [victim for _, victim, _ in recorded.stored.pairs("JAMMED")] == [id_of(112), id_of(125)]
    emitters = recorded.last(1)["emission"].emitters
    assert [it.dis_beam_function for it in emitters] == functions
    assert [it.beam_id for it in emitters if it.function == schema.EMITTER_FUNCTION_OTHER] == [0, 18, 19, 51, 52, 71]


ON, WITHOUT = radar(1, TRACKING, [2]), radar(1, TRACKING)


@pytest.mark.parametrize(
    ("later", "released_at"),
    [
        ([], 25.1),
        ([(10, WITHOUT)], 10),
        ([(10, WITHOUT), (11, WITHOUT), (12, WITHOUT)], 10),
        ([(10, WITHOUT), (12.9, ON)], 37),
        ([(10, radar(1, SEARCH, [2]))], 10),
        ([(10, WITHOUT), (11, radar(1, off=True))], 10),
        ([(10, radar(1, off=True))], 10),
        ([(10, radar(1, TRACKING, high_density=True))], 34.1),
        ([(10, emission(1, system(beam(2, TRACKING, [2])), version=7)), (11, WITHOUT)], 11),
    ],
    ids=[
        "no later report",
        "left out",
        "still left out",
        "back in time",
        "search",
        "left out before the beam ends",
        "beam ends",
        "high density",
        "handed over",
    ],
)
def test_when_a_lock_is_released(record_with_owner, later, released_at):
    recorded = record_with_owner((1, ON), *later)
    assert recorded.timeline(LOCKED, RELEASED) == [(1, LOCKED), (released_at, RELEASED)]
    assert {(owner, lock.target_entity_id) for _, owner, lock in recorded.stored.pairs(LOCKED, RELEASED)} == {
        (id_of(1), id_of(2))
    }


def test_events_have_the_time_of_their_pdu_however_long_the_tick(record):
    timeline = [(0, state(1, version=7)), (1, radar(1, SEARCH)), (12, ON), (21, WITHOUT), (33, radar(1, JAMMING, [3]))]
    timeline += [(44, state(1, appearance=pdus.DEACTIVATED))]
    recorded = record(*timeline, CaptureIntervalMs=10_000, ExtendedEvents=True)
    expected = [(1, STARTED), (12, "MODE_CHANGED"), (12, LOCKED), (21, RELEASED), (33, "MODE_CHANGED"), (33, "JAMMED")]
    assert recorded.timeline() == [*expected, (44, STOPPED), (44, "JAMMING_ENDED")]
    events = [event.tracking_event for frame in recorded.frames for event in frame.events[::2]]
    assert [event.simulation_time_seconds for event in events] == [at for at, _ in recorded.timeline()]


def test_jammed_is_about_the_victim_and_has_no_end_by_default(record_with_owner):
    reports = [(at, radar(1, JAMMING, [2])) for at in (1, 2, 3)]
    [(_, victim, jammed)] = record_with_owner(*reports).stored.pairs("JAMMED", "JAMMING_ENDED")
    assert (victim, jammed.jammer_entity_id, jammed.jammer_beam_id) == (id_of(2), id_of(1), 1)
    extended = record_with_owner(*reports, ExtendedEvents=True)
    assert extended.timeline("JAMMED", "JAMMING_ENDED") == [(1, "JAMMED"), (27.1, "JAMMING_ENDED")]


def test_a_jammer_with_an_empty_list_jams_nobody(record):
    [(verb, _, start)] = record((0, state(1) + radar(1, JAMMING))).stored.pairs()
    assert (verb, start.function) == (STARTED, schema.EMITTER_FUNCTION_JAMMING)


def test_a_change_of_function_is_an_extended_event(record):
    reports = [(0, state(1) + radar(1, SEARCH)), (1, radar(1, pdus.ACQUISITION))]
    assert record(*reports).timeline() == [(0, STARTED)]
    [change] = record(*reports, ExtendedEvents=True).payloads("MODE_CHANGED")
    assert (change.previous_function, change.function) == (SEARCH, pdus.ACQUISITION)


def test_emissions_can_be_left_out_and_their_events_kept(record):
    recorded = record((0, state(1) + radar(1)), CaptureEmissions=False)
    assert "emission" not in recorded.last(1)
    assert recorded.stored.verbs == {STARTED: 1}


EQUIPMENT = radar(1) + iff(1) + transmitter(1) + pdus.link16(1)
CARRIED = {"emission", "iff", "radio", "data_link"}


def test_reports_wait_for_their_entity(record):
    recorded = record((0, EQUIPMENT), (20, state(1)))
    assert recorded.last(1).keys() >= CARRIED
    assert recorded.timeline() == [(20, STARTED)]
    assert not [name for name in recorded.counts if "never came" in name]


def test_reports_whose_entity_never_comes_in_time_are_counted(record):
    recorded = record((0, EQUIPMENT), (1, EQUIPMENT), (30, state(1)), (31, transmitter(7)))
    assert not recorded.last(1).keys() & CARRIED
    unclaimed = {name.split()[0]: count for name, count in recorded.counts.items() if "never came" in name}
    assert unclaimed == {"beam": 2, "IFF": 2, "radio": 3, "data-link": 2}


def test_a_reused_id_gets_only_what_was_reported_since_it_left(record):
    leaves = state(1, appearance=pdus.DEACTIVATED)
    recorded = record((0, state(1) + EQUIPMENT), (1, leaves + iff(1) + state(1)))
    assert recorded.last(1).keys() & CARRIED == {"iff"}


@pytest.mark.parametrize(
    ("component", "setting"),
    [("iff", "DisIffTimeoutSeconds"), ("radio", "DisRadioTimeoutSeconds"), ("data_link", "DisRadioTimeoutSeconds")],
)
def test_heartbeats_are_no_news_and_a_timeout_gives_a_removal_marker(record_with_owner, component, setting):
    for settings, gone_at in [({}, 26.1), ({setting: 5}, 7.1)]:
        history = record_with_owner((1, EQUIPMENT), (2, EQUIPMENT), **settings).history(1, component)
        assert [(at, bool(held.ByteSize())) for at, held in history] == [(1, True), (gone_at, False)]


def test_the_beam_timeout_is_a_setting(record_with_owner):
    recorded = record_with_owner((1, radar(1)), (2, radar(1)), DisBeamTimeoutSeconds=5)
    assert recorded.timeline(STOPPED) == [(7.1, STOPPED)]
    assert [at for at, _ in recorded.sightings(1)] == [0, 1, 7.1]


def test_iff_codes_have_their_first_digit_lowest(record):
    on, damaged = 1 << 13, 1 << 14
    parameters = (on | 0o25, 0o1000, 0x28D1, on | 4095, on | 350 << 1, on | damaged)
    found = record((0, state(1) + iff(1, parameters))).last(1)["iff"]
    assert (found.mode_1_code, found.mode_2_code, found.mode_3a_code) == ("52", "0001", "1234")
    assert (found.mode_1_enabled, found.mode_2_enabled, found.mode_4_enabled, found.mode_s_enabled) == (
        True,
        False,
        True,
        True,
    )
    assert (found.mode_c_altitude, found.system_mode) == (pytest.approx(35_000 * 0.3048), schema.IFF_SYSTEM_MODE_NORMAL)
    assert (found.damaged, found.malfunction) == (True, False)


def test_iff_modes_that_are_lacking_or_empty_are_unknown(record):
    lacks_mode_3a = iff(1, (0, 0, 0x28D1, 0, 2047 << 1, 0), system_status=1 << 3)
    recorded = record((0, state(1) + lacks_mode_3a), (0, state(2) + iff(2, (0, 0, 0, 0, 3 << 1 | 1, 0))))
    found = recorded.last(1)["iff"]
    assert not any(map(found.HasField, ["mode_3a_code", "mode_3a_enabled", "mode_c_altitude"]))
    assert found.system_mode == schema.IFF_SYSTEM_MODE_OFF
    assert recorded.last(2)["iff"].mode_c_altitude == pytest.approx(-300 * 0.3048)


@pytest.mark.parametrize(("options", "understood"), [(0, [1, 9, 10, 11, 12, 13]), (1 << 3, [1, 9, 10, 11])])
def test_every_transponder_that_shares_the_first_layer_gives_its_codes(record, options, understood):
    recorded = record(*[(0, state(kind) + iff(kind, system_type=kind, options=options)) for kind in range(1, 15)])
    assert [kind for kind in range(1, 15) if recorded.last(kind)["iff"].mode_3a_code == "1234"] == understood


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        ({"switch": 2}, "STANDBY"),
        ({"switch": 2, "system_status": 0}, "STANDBY"),
        ({"switch": 1}, "OFF"),
        ({"switch": 3, "system_status": 0}, "OFF"),
        ({"switch": 3, "modifier": 2}, "EMERGENCY"),
        ({"switch": 4}, "EMERGENCY"),
        ({"switch": 5}, "LOW_SENSITIVITY"),
    ],
)
def test_the_iff_system_mode(record, options, mode):
    found = record((0, state(1) + iff(1, **options))).last(1)["iff"]
    assert schema.IffSystemMode.Name(found.system_mode) == f"IFF_SYSTEM_MODE_{mode}"


def test_other_iff_layouts_give_no_codes_and_do_not_displace_the_transponder(record):
    recorded = record((0, state(1) + iff(1) + iff(1, system_type=2)), (0, state(2) + iff(2, system_type=2)))
    assert recorded.last(1)["iff"].mode_3a_code == "1234"
    assert (recorded.last(2)["iff"].interrogator, recorded.last(2)["iff"].HasField("mode_3a_code")) == (True, False)


def test_the_radio_in_use_stands_for_the_entity_and_all_are_listed(record):
    radios = [
        transmitter(1, 3, frequency=5_000_000),
        transmitter(1, 1, mode=0),
        transmitter(1, 2, frequency=300_000_000),
    ]
    keyed = transmitter(1, 3, frequency=5_000_000, mode=2, crypto=1, parameters=bytes(6))
    (_, idle), (_, talking) = record((0, state(1) + b"".join(radios)), (1, keyed)).history(1, "radio")
    assert (idle.radio_id, idle.band, idle.selected, idle.secure) == (2, schema.RADIO_BAND_UHF, False, False)
    assert [(it.radio_id, it.powered) for it in idle.radios] == [(1, False), (2, True), (3, True)]
    assert (talking.radio_id, talking.band, talking.selected, talking.secure) == (3, schema.RADIO_BAND_HF, True, True)


@pytest.mark.parametrize(("sent", "known"), [(10**10, True), (0, False), (30_000_000 << 32 | 30_000_000, False)])
def test_a_frequency_that_is_none_is_unknown(record, sent, known):
    radio = record((0, state(1) + transmitter(1, frequency=sent))).last(1)["radio"]
    assert (radio.HasField("frequency"), radio.HasField("band"), radio.powered) == (known, known, True)


@pytest.mark.parametrize(("velocity", "version", "is_held"), [(0, 7, True), (5, 7, False), (0, 6, False)])
def test_the_radio_of_an_entity_at_rest_may_be_as_slow_as_its_entity(record, velocity, version, is_held):
    heartbeats = [(at, state(1, version=7, velocity=(velocity, 0, 0))) for at in range(0, 60, 5)]
    recorded = record(heartbeats[0], (0, transmitter(1, version=version)), *heartbeats[1:])
    assert ("radio" in recorded.last(1)) == is_held


UNATTACHED, ATTACHED = {"version": 7, "status": 0x10}, {"version": 7, "status": 0x20}


@pytest.mark.parametrize(
    ("entity", "options", "first_seen"),
    [(7, {}, [6]), (7, {"mode": 2}, [0]), (7, UNATTACHED, [0]), (pdus.NOBODY, {}, [0]), (7, ATTACHED, [])],
    ids=["after a wait", "keyed", "says so", "names nobody", "says that it has an entity"],
)
def test_a_radio_that_belongs_to_no_entity_becomes_one(record, entity, options, first_seen):
    recorded = record(*[(at, transmitter(entity, place=pdus.SOMEWHERE, **options)) for at in range(0, 10, 2)])
    assert [at for at, _ in recorded.sightings(entity)][:1] == first_seen
    if first_seen:
        radio = recorded.last(entity)
        assert radio.keys() == {"world_position", "unit_type", "radio"}
        assert (radio["unit_type"].kind, radio["radio"].frequency) == (schema.UNIT_KIND_RADIO, 251e6)
        assert (round(radio["world_position"].latitude), radio["world_position"].HasField("heading")) == (36, False)


def test_a_lone_radio_leaves_when_silent_or_turns_out_to_have_an_entity(record):
    keyed = transmitter(1, mode=2) + transmitter(2, mode=2)
    recorded = record((0, keyed), (3, state(1, version=7)), (4, transmitter(1)), (25, state(1)))
    assert [unit.kind for _, unit in recorded.history(1, "unit_type")] == [
        schema.UNIT_KIND_RADIO,
        schema.UNIT_KIND_PLATFORM,
    ]
    assert (recorded.removals(1), recorded.removals(2), recorded.warnings) == ([], [24.1], [])
    assert "radio" in recorded.last(1)


def test_link_16_and_sadl_headers_fill_the_data_link(record):
    others = pdus.signal(1, 5, bytes(30), radio=2) + pdus.signal(1, 6, bytes(30), radio=3) + pdus.signal(1, 0, b"voice")
    link, sadl, legacy = record((0, state(1) + pdus.link16(1, net=3, group=7) + others)).last(1)["data_link"].networks
    assert (link.name, link.net_number, link.participation_group, link.message_security_label) == ("Link 16", 3, 7, 12)
    assert not link.HasField("transmission_security_label")
    assert (sadl.name, legacy.name, legacy.HasField("net_number")) == ("SADL", "Link 16", False)


def test_a_signal_s_length_is_in_bits(record):
    [link] = record((0, state(1) + pdus.signal(1, 100, bytes(24), bits=24))).last(1)["data_link"].networks
    assert not link.HasField("net_number")


def test_a_runaway_sender_loses_its_excess_and_not_the_recording(tmp_path):
    beams = [
        emission(1, system(beam(n % 200, SEARCH, [2] * 255, words=0), number=n // 200, words=0), version=7)
        for n in range(300)
    ]
    (tmp_path / "in.pcap").write_bytes(pcap_bytes([(0, pdu) for pdu in [state(1), *beams, pdus.fire(1)]]))
    summary = record_file(tmp_path / "in.pcap", tmp_path / "out.mcap")
    assert summary.losses == {"reports beyond the limits on entities, equipment and waiting events": 44}
    assert Recorded(tmp_path / "out.mcap").stored.verbs == {STARTED: 256, "FIRED": 1}
