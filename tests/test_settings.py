import re
import socket
from pathlib import Path

import pytest

from heat_engine import Settings, UsageError

GUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


def test_defaults():
    settings = Settings()
    assert (settings.capture_interval_ms, settings.auto_start_transport, settings.user) == (100, True, None)
    assert settings.platform_state_mode == "OnChange"


@pytest.mark.parametrize("name", ["CaptureIntervalMs", "capture_interval_ms", "CAPTURE-INTERVALMS", "interval"])
def test_names_match_whatever_their_case_and_underscores(name):
    assert Settings(**{name: "20"}).capture_interval_ms == 20


@pytest.mark.parametrize("value", ["EveryTick", "every_tick", "EVERYTICK"])
def test_choices_do_too(value):
    assert Settings(PlatformStateMode=value).platform_state_mode == "EveryTick"


@pytest.mark.parametrize(
    "typed", [GUID.upper(), f"{{{GUID}}}", f" ({GUID}) ", GUID.replace("-", ""), f"URN:UUID:{GUID}"]
)
def test_the_user_is_a_canonical_guid(typed):
    assert Settings(user=typed).user == GUID


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"CaptureIntervall": 5}, "no setting 'CaptureIntervall': the nearest is CaptureIntervalMs"),
        ({"Interval": 0}, "CaptureIntervalMs cannot be 0"),
        ({"Interval": "nan"}, "CaptureIntervalMs cannot be 'nan'"),
        ({"Interval": True}, "CaptureIntervalMs cannot be True"),
        ({"Interval": 5, "CaptureIntervalMs": 6}, "given twice"),
        ({"PlatformStateMode": "often"}, "'OnChange' or 'EveryTick'"),
        ({"AutoStartTransport": "perhaps"}, "AutoStartTransport cannot be 'perhaps'"),
        ({"User": "pilot"}, "GUID"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(values, cause):
    with pytest.raises(UsageError, match=cause):
        Settings(**values)


@pytest.mark.parametrize("blank", ["", " "])
def test_an_empty_station_is_the_host(blank):
    assert Settings(Station=blank).station == socket.gethostname()


def test_a_file_as_notepad_saves_it_lies_under_the_overrides(tmp_path):
    path = tmp_path / "heat.toml"
    path.write_bytes('\ufeffinterval = 20\r\nStation = "Hall Ö"\r\n'.encode())
    settings = Settings.load(path, {"CaptureIntervalMs": 30})
    assert (settings.capture_interval_ms, settings.station) == (30, "Hall Ö")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"Interval 20", "line 1"), ("Interval = 20".encode("utf-16"), "UTF-8")]
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "heat.toml").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        Settings.load(tmp_path / "heat.toml")


def test_the_docs_name_every_setting():
    docs = "".join(page.read_text(encoding="utf-8") for page in (Path(__file__).parents[1] / "docs").glob("*.md"))
    assert Settings().as_recorded().keys() <= set(re.findall(r"`\[?(\w+)", docs))
