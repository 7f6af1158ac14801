"""The report, in headless Chromium with no network."""

import random

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import heat_engine
from heat_engine import Engine, Layout, Snapshot, Table, TickTime, entity_id, schema
from tests.debrief.conftest import NASTY, duel_station
from tests.debrief.test_missing import recovered_with_a_hole
from tests.recording.written import RED, SECOND, START_NS, Station, at, entity, side, write
from tests.simconnect.flying import record_fslogger_flight
from tests.support import heat, program, read_stored

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SHOT, FRIENDLY = (255, 200, 87), (90, 169, 255)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a recording's report. Any error, dialog or request fails the test."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 850}, offline=True), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))

    def opened(recording):
        if not isinstance(recording, heat_engine.Recording):
            recording = heat_engine.open(recording)
        heat_engine.report(recording, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("#loading")).to_have_count(0)
        return page

    yield opened
    page.context.close()
    assert faults == []


def seek(page, seconds):
    page.locator("#slider").fill(str(seconds))
    page.evaluate("new Promise(requestAnimationFrame)")


def totals(page):
    return dict(zip(*(page.locator(f"#totals {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))


def painted(page, color):
    """The width and height of what the map shows in this colour at the present time."""
    return page.evaluate(
        """(color) => {
          const canvas = document.querySelectorAll("#map canvas")[1];
          const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
          const [xs, ys] = [new Set(), new Set()];
          for (let at = 0; at < data.length; at += 4) {
            if (data[at + 3] < 60 || color.some((part, n) => Math.abs(data[at + n] - part) > 8)) continue;
            xs.add((at / 4) % width);
            ys.add(Math.floor(at / 4 / width));
          }
          return [xs.size, ys.size];
        }""",
        color,
    )


def test_the_map_follows_the_slider_and_draws_a_shot_from_shooter_to_impact(show, duel):
    page = show(duel)
    expect(page.locator(".leaflet-control-scale")).to_contain_text("m")
    lengths = []
    for time, count in ((1, 3), (4, 4), (6, 4), (19, 2)):
        seek(page, time)
        expect(page.locator("#map")).to_have_attribute("data-shown", str(count))
        lengths.append(painted(page, SHOT)[1])
    assert lengths[0] == lengths[3] == 0 and 50 < lengths[1] < lengths[2] * 0.6
    assert painted(page, FRIENDLY) != [0, 0]
    page.locator("#legend button", has_text="Friendly").click()
    assert painted(page, FRIENDLY) == [0, 0]


def test_play_runs_to_the_end(show, duel):
    page = show(duel)
    page.locator("#rate").select_option("30")
    page.locator("#play").click()
    expect(page.locator("#clock")).to_have_text("0:20.0")
    expect(page.locator("#play")).to_have_text("Play")


def test_the_engagement_table_leads_to_the_shot_and_its_shooters_profile(show, duel):
    page = show(duel)
    cells = ["0:02.0", "Apache", "pilot-1", "Tank", "Hellfire", "5.4 km", "4.0 s", "Kill"]
    expect(page.locator("#engagements .row td")).to_have_text(cells)
    page.locator("#engagements .row").click()
    expect(page.locator("#chart .u-value")).to_have_text(["0:06.0", "560 m", "50 m/s"])
    page.locator("#units").select_option("aviation")
    expect(page.locator("#chart .u-value")).to_have_text(["0:06.0", "1,837 ft", "97 kn"])
    expect(page.locator(".leaflet-control-scale")).to_contain_text("ft")


def test_the_timeline_clicks_through_events_pauses_outages_and_bookmarks(show, duel):
    page = show(duel)
    for text in (
        "Apache locked Tank",
        "Apache fired at Tank: Hellfire",
        "Tank was hit",
        "Apache's shot detonated",
        "Apache released its lock on Tank",
        "Paused for 0:03",
        "No data from the source for 0:05: the link fell silent",
    ):
        page.locator("#next").click()
        expect(page.locator("#caption")).to_have_text(text)
    page.locator("#timeline").click(position={"x": page.locator("#timeline").bounding_box()["width"] - 21, "y": 12})
    expect(page.locator("#caption")).to_have_text(NASTY)
    expect(page.locator("#clock")).to_have_text("0:20.0")


def test_names_stay_text(show, tmp_path):
    station = duel_station().note(1, NASTY, NASTY).record("heat.counters", **{f"lost.{NASTY}": "1"})
    station.records[0][1]["mission"] = NASTY
    page = show(write(tmp_path / "nasty.mcap", station))
    page.locator("[data-tab=entities]").click()
    page.locator("#search").fill("<IMG")
    page.locator("#entities .row").click()
    assert page.locator("#profile-name").text_content() == page.locator("#title").text_content() == NASTY
    assert page.locator("img").count() == 0


def test_health_says_what_was_cut_lost_and_not_captured(show, tmp_path):
    path = write(tmp_path / "cut.mcap", duel_station().record("heat.counters", **{"lost.ticks shed": "12"}))
    path.write_bytes(path.read_bytes()[:-9])
    page = show(path)
    page.get_by_text("Recording incomplete").click()
    for text in ("it is cut short", "12ticks shed", "no data for 0:05", "fuel flow", "The position of 1 entity"):
        expect(page.locator("#health")).to_contain_text(text)


def test_with_no_speed_recorded_the_chart_works_it_out_and_says_so(show, tmp_path):
    station = Station()
    for time in range(20):
        station.frame(time, entity("Glider", at(time / 1000)))
    page = show(write(tmp_path / "run.mcap", station))
    expect(page.locator("#chart .u-series").last).to_have_text("Speed from positions111 m/s")


def test_stations_are_shown_together_and_one_by_one(show, tmp_path):
    page = show(
        write(tmp_path / "both.mcap", duel_station(), Station("cockpit").frame(0, entity("Apache", at(36.01, -115))))
    )
    expect(page.locator("#map")).to_have_attribute("data-shown", "4")
    seek(page, 4)
    assert painted(page, SHOT) != [0, 0]
    page.locator("#legend button", has_text="tower").click()
    expect(page.locator("#map")).to_have_attribute("data-shown", "1")
    assert painted(page, SHOT) == [0, 0]


def test_a_unit_that_leaves_and_returns_counts_once(show, tmp_path):
    truck = entity("Truck", at(36), side(RED))
    page = show(write(tmp_path / "run.mcap", Station().frame(0, truck).frame(1, removed=["Truck"]).frame(2, truck)))
    assert totals(page)["Units"] == "1"
    expect(page.locator("#legend button").first).to_have_text("Hostile 1")


def test_the_engagement_table_shows_names_whole_beside_operators_and_stations(show, tmp_path):
    shot = schema.FiredEvent(target_entity_id=entity_id("Flanker 12-1"), weapon_name="AIM-120C AMRAAM")
    shooter = entity("Gunfighter 11-2", at(36), schema.HeatUserComponent(user_name="pilot"))
    hall = Station("mace-hall").frame(0, shooter, entity("Flanker 12-1", at(37)))
    page = show(write(tmp_path / "run.mcap", hall.frame(1, events=[("FIRED", shooter.name, shot)]), Station("cockpit")))
    cells = page.locator("#engagements .row td")
    expect(cells).to_have_count(9)
    assert cells.evaluate_all("all => all.filter((td) => td.scrollWidth > td.clientWidth).map((td) => td.title)") == []


def test_a_selection_is_named_and_may_be_empty(show, duel):
    page = show(heat_engine.open(duel).select(start=10, entities="Nobody"))
    expect(page.locator("#notices")).to_contain_text("Only a selection is shown")
    expect(page.locator("#notices")).to_contain_text("No positions")


def test_an_exercise_across_the_date_line_stays_together(show, tmp_path):
    page = show(
        write(tmp_path / "run.mcap", Station().frame(0, entity("A", at(0, 179.99)), entity("B", at(0, -179.99))))
    )
    expect(page.locator("#map")).to_have_attribute("data-shown", "2")
    expect(page.locator(".leaflet-control-scale")).to_have_text("300 m")


@pytest.mark.parametrize("name", ["demo", "convoy", "flight"])
def test_whole_recordings(show, tmp_path, request, name):
    path = record_fslogger_flight(tmp_path / "flight.mcap") if name == "flight" else request.getfixturevalue(name)
    page = show(path)
    seek(page, 20)
    assert totals(page)["Shots"] == str(read_stored(path).verbs["FIRED"])
    assert int(page.locator("#map").get_attribute("data-shown")) > 0
    expect(page.locator("#chart .u-value").nth(1)).to_contain_text(" m")
    expect(page.locator("#notices")).to_be_empty()


def test_ten_thousand_entities_over_an_hour_fit_and_are_said_to_be_thinned(show, tmp_path):
    """They wander at random, so that their tracks compress as badly as any could."""
    fields = ("latitude", "longitude", "altitude", "heading")
    table = Table(schema.WorldPositionComponent, [heat_engine.Column(name, "f8") for name in fields])
    layout, rng, station = Layout([table]), np.random.default_rng(0), Station()
    engine, entities, rows = Engine(layout), layout.entities(10_000), table.rows(10_000)
    entities["key"], entities["name"] = range(10_000), [f"Unit {random.Random(n).random():.7f}" for n in range(10_000)]
    rows["latitude"], rows["longitude"] = rng.uniform(34, 38, 10_000), rng.uniform(-118, -112, 10_000)
    rows["altitude"], rows["heading"] = 5000, 0
    for seconds in range(0, 3601, 20):
        for name, spread in zip(fields, (0.01, 0.01, 300, 90), strict=True):
            rows[name] += rng.normal(0, spread, 10_000)
        frame = engine.tick(Snapshot(entities, {table: rows}), TickTime(START_NS + seconds * SECOND))
        station.messages.append((False, frame.sequence, frame.time_ns, bytes(frame)))
    page = show(write(tmp_path / "hour.mcap", station))
    assert (tmp_path / "report.html").stat().st_size < 20e6
    expect(page.locator("#notices")).to_contain_text("Tracks are thinned to one point every")
    seek(page, 3600)
    assert (totals(page)["Units"], page.locator("#map").get_attribute("data-shown")) == ("10,000", "10000")
    assert page.locator("#entities .row").count() < 100


def test_a_page_that_would_be_too_large_sheds_detail_says_so_and_keeps_its_totals(show, tmp_path, monkeypatch):
    monkeypatch.setattr("heat_engine.debrief.html_report.SIZE_LIMIT_BYTES", 400_000)
    rng, station = random.Random(0), Station().frame(0, entity("Gun", at(0)))
    for time in range(1, 11):
        shots = [("FIRED", "Gun", schema.FiredEvent(weapon_name=rng.randbytes(100).hex())) for _ in range(100)]
        station.frame(time, events=shots)
    page = show(write(tmp_path / "run.mcap", station))
    assert (tmp_path / "report.html").stat().st_size <= 400_000
    expect(page.locator("#notices")).to_contain_text("of 1,000 events")
    assert totals(page)["Shots"] == "1,000"


def test_the_command_writes_one_file_and_keeps_an_earlier_one(tmp_path, duel):
    heat("report", duel, "-o", tmp_path / "debrief.html", "--from", 1, "--side", "blue")
    assert "already exists" in heat("report", duel, "-o", tmp_path / "debrief.html", status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["debrief.html"]


def test_a_recovered_recording_says_what_is_missing_and_never_that_nothing_is_lost(show, tmp_path):
    page = show(recovered_with_a_hole(tmp_path))
    expect(page.locator("#verdict")).to_have_text("Recording incomplete")
    for when in ("from 0:14 to 0:16", "from 0:34 to 0:40"):
        expect(page.locator("#notices")).to_contain_text(f"Station tower has no data {when}.")
    assert "every file is whole" not in page.locator("#health").text_content()
