"""Installing the plug-in, and the table that binds it to MACE."""

import csv
import io

import pytest

from heat_engine.rules.mace import formats, velocity
from heat_engine.rules.mace.cells import Kind
from heat_engine.sources.mace.install import plugin_sources
from tests.mace.expected import component_names
from tests.mace.recording import history, recording, wait_until
from tests.mace.stand_in import TABLE, StandIn
from tests.support import heat

SHIPPED = (plugin_sources() / TABLE).read_text(encoding="utf-8")
BRIEF = ("load range.mis", "enter Running", "step", "shoot 4", "step", "step", "step", "step")


def record(mace, tmp_path, **settings):
    with recording(mace.address, tmp_path / "bound.mcap", **settings) as run, mace.running() as obey:
        obey(*BRIEF)
    return run.sessions[0]


def report(mace):
    with mace.running():
        wait_until((mace.folder / "HeatBridge.api.txt").exists)
    return mace.report


def test_the_shipped_table_lists_every_field_and_calls_no_blank_verified():
    entries = {row["field"]: row for row in csv.DictReader(io.StringIO(SHIPPED))}
    cells = {f"{t.name}.{name}" for t in formats.FORMATS for name, cell in t.cells.items() if cell.kind is not Kind.OWN}
    others = {
        "on_frame",
        "on_state_change",
        "on_arrival",
        *(f"entities.{e}" for e in ["active", *velocity.OTHER_ENTRIES]),
    }
    assert entries.keys() == cells | {t.name for t in formats.FORMATS} | others
    assert {row["verified"] for row in entries.values()} == {"yes", "no"}
    assert all(row["member"] for row in entries.values() if row["verified"] == "yes")


def test_the_shipped_table_captures_what_is_known_and_lists_the_rest(built, tmp_path):
    mace = StandIn(built, tmp_path / "PlugIns", is_complete=False)
    stored = record(mace, tmp_path)
    assert "FAILED" not in mace.report and "PROBLEM" not in mace.report
    assert stored.verbs == {"FIRED": 4, "DETONATION": 4}
    assert component_names(stored.frames) == {
        *("world_position", "dynamics", "health", "unit_type", "combat_state", "resource_stores", "generic_aircraft"),
        *("heat_user", "target_data"),
    }
    assert not history(stored, 1, "world_position")[0].HasField("heading")
    notes = dict(stored.notes)
    assert {"JAMMED", "COLLISION", "emitters.*"} <= set(notes["not captured"].split("; "))
    assert "entities.heading" in notes["not captured"] and "FIRED" not in notes["not captured"]
    assert "entities.target" in notes["unverified bindings"]
    assert "entities.manual" in notes["unverified bindings"] and "entities.health" not in notes["unverified bindings"]


def test_entries_that_do_not_bind_are_reported_by_name_and_stay_absent(mace, tmp_path):
    faults = {
        "entities.heading": ({"member": "Hedding"}, "IPhysicalEntity has no member Hedding"),
        "entities.pitch": ({"unit": "ft"}, "its unit 'ft' is none of deg, rad"),
        "entities.roll": ({"member": "Position"}, "a number cannot be filled from IGeoPoint"),
        "entities.manual": ({"names": "manoeuvre=true|*=false"}, "which has route, maneuver, orbit"),
        "entities.affiliation": ({"names": "Blue=ALLIED"}, "'ALLIED' is none of FRIENDLY, HOSTILE"),
        "entities.target": ({"member": "Target?.ID"}, "is not a member path"),
        "lights": ({"member": "(Lantern).Lamps"}, "MACE has no type Lantern"),
        "iff": ({"member": "EquipmentList[]"}, "cannot go through a list"),
        "fired": ({"member": "FileName"}, "FileName is not an event"),
    }
    mace.bind({field: change for field, (change, _) in faults.items()} | {"entities.colour": {"member": "Name"}})
    stored = record(mace, tmp_path)
    warnings = [text for kind, text in stored.notes if kind == "warning"]
    for field, (_, reason) in faults.items():
        assert any(text.startswith(f"{field} is not captured") and reason in text for text in warnings), field
        assert field in dict(stored.notes)["not captured"]
    assert any("entities.colour" in text for text in warnings)
    assert [field.name for field, _ in history(stored, 1, "world_position")[0].ListFields()] == [
        *("latitude", "longitude", "altitude", "altitude_datum")
    ]
    assert not {"heat_user", "target_data", "iff", "aircraft_lighting"} & component_names(stored.frames)
    assert (stored.verbs["FIRED"], stored.verbs["DETONATION"]) == (0, 4)


def test_without_a_frame_event_or_the_missions_state_it_still_records(mace, tmp_path):
    mace.bind({"on_frame": {"member": "Tick"}, "on_state_change": {"member": ""}, "mission.state": {"member": "Phase"}})
    with recording(mace.address, tmp_path / "blind.mcap") as run, mace.running() as obey:
        obey("load range.mis", "enter Running")
        wait_until(lambda: any(session.entity_count for session in run.recorder.summary.sessions))
        obey("sleep 1500")
    assert len({place.longitude for place in history(run.sessions[-1], 1, "world_position")}) > 1


def test_the_plug_in_writes_out_the_api_that_it_finds(mace):
    report(mace)
    api = (mace.folder / "HeatBridge.api.txt").read_text(encoding="utf-8").splitlines()
    assert {"interface BSI.MACE.IPhysicalEntity", "    List<IEquipment> EquipmentList", "    maneuver = 1"} <= set(api)
    assert "    event WeaponDamage(Object, WeaponDamageEventArgs)" in api


def rewritten(change=lambda row: row, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(map(change, csv.reader(io.StringIO(SHIPPED))))
    return text.getvalue()


SAVED = {
    "excel_utf8": rewritten().encode("utf-8-sig"),
    "excel_europe": (rewritten(delimiter=";") + "# geändert;;;;;\r\n;;;;;\r\n").encode("cp1252"),
    "excel_unicode_text": rewritten(delimiter="\t").encode("utf-16"),
    "titled_and_quoted": ('sep=,\nOur MACE\n\n"a note,\nof two lines"\n' + rewritten(quoting=csv.QUOTE_ALL)).encode(),
    "retyped": rewritten(lambda row: [f" {row[4].upper()} ", *row[1:4], row[0].title()], lineterminator="\r").encode(),
}


@pytest.fixture(scope="module")
def clean_report(built, tmp_path_factory):
    return report(StandIn(built, tmp_path_factory.mktemp("clean") / "PlugIns", is_complete=False))


@pytest.mark.parametrize("way", SAVED)
def test_the_table_binds_the_same_however_it_was_saved(mace, clean_report, way):
    (mace.folder / TABLE).write_bytes(SAVED[way])
    assert "bound    entities.latitude = Position.Latitude_degrees deg" in clean_report
    assert report(mace) == clean_report


def test_a_table_that_cannot_be_read_is_reported_to_the_recorder(mace, tmp_path):
    (mace.folder / TABLE).write_text("field,member,unit\n")
    with mace.running():
        wait_until((mace.folder / "HeatBridge.api.txt").exists)
        said = heat("record", mace.address, "-o", tmp_path, "--duration", 2).stderr
    assert "cannot read HeatBridge.bindings.csv: it has no column 'names'" in said


def test_an_address_typed_by_hand_is_followed_or_refused_in_the_report(mace, tmp_path):
    mace.connect_to(mace.address.removeprefix("mace://"))
    assert record(mace, tmp_path).verbs["FIRED"] == 4
    mace.connect_to("mace://127.0.0.1")
    with mace.running():
        wait_until(lambda: mace.report.startswith("The plug-in has stopped"))
    assert "HeatBridge.address.txt has 'mace://127.0.0.1', which is not mace://ADDRESS:PORT" in mace.report


def test_installing_again_keeps_the_users_table_and_address(built, mace):
    install = ("mace", "install", "--mace-folder", built, "--plugin-folder", mace.folder)
    edited = (mace.folder / TABLE).read_bytes()
    assert mace.address in heat(*install).stdout
    assert (mace.folder / TABLE).read_bytes() == edited
    assert "mace://127.0.0.1:9000" in heat(*install, "--reset-table", "--address", "127.0.0.1:9000").stdout
    assert (mace.folder / TABLE).read_text(encoding="utf-8") == SHIPPED
    assert (mace.folder / "HeatBridge.bindings.old.csv").read_bytes() == edited
    heat(*install, "--reset-table")
    assert (mace.folder / "HeatBridge.bindings.old.csv").read_bytes() == edited
    assert (mace.folder / "HeatBridge.bindings.old-2.csv").read_text(encoding="utf-8") == SHIPPED


def test_installing_says_why_it_cannot(built, tmp_path):
    install = ("mace", "install", "--mace-folder", tmp_path, "--plugin-folder", tmp_path / "PlugIns")
    assert "there is no BSILib.dll" in heat(*install, status=2).stderr
    for nowhere in ("mace://0.0.0.0:17310", "mace://127.0.0.1:0"):
        assert f"cannot connect to {nowhere}" in heat(*install, "--address", nowhere, status=2).stderr
    (tmp_path / "BSILib.dll").write_bytes((built / "Host.exe").read_bytes())
    assert "does not compile against" in heat(*install, status=1).stderr
    assert not (tmp_path / "PlugIns").exists()
