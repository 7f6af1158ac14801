"""A plug-in that was installed from an earlier release still works with this recorder.

`released/plug-in-0.1.0.xz` is every byte that the plug-in of da8a3de sent while the stand-in played its script. The
expected values are those that the recorder of da8a3de stored as it heard them. This needs no Mono.
"""

import io
import lzma
import socket
import struct
from pathlib import Path

from pytest import approx

from heat_engine import entity_id
from tests.mace.expected import COMPONENTS, component_names
from tests.mace.recording import history, recording, wait_until
from tests.mace.stand_in import free_port

SAID = Path(__file__).with_name("released") / "plug-in-0.1.0.xz"

# Version 1 as that plug-in speaks it, whatever the recorder's own module may say by now.
PREAMBLE_BYTES, HEADER, REQUEST = 12, struct.Struct("<IIQq"), struct.Struct("<qqq")
HELLO, PICTURE = 1, 4


def say_again(port):
    """Like that plug-in, it waits for an answer to its hello, and sends a picture only when one is asked for."""
    said, wanted_count, sent_count = io.BytesIO(lzma.decompress(SAID.read_bytes())), 0, 0
    with socket.create_connection(("127.0.0.1", port), timeout=30) as peer, peer.makefile("rb") as requests:
        peer.sendall(said.read(PREAMBLE_BYTES))
        while header := said.read(HEADER.size):
            kind, length, _, _ = HEADER.unpack(header)
            sent_count += kind == PICTURE
            while wanted_count < sent_count:
                _, wanted_count, _ = REQUEST.unpack(requests.read(REQUEST.size))
            peer.sendall(header + said.read(length))
            if kind == HELLO:
                assert REQUEST.unpack(requests.read(REQUEST.size))[0] == 0, "it acknowledges what was never sent"
        peer.shutdown(socket.SHUT_WR)
        requests.read()


def test_the_released_plug_in_is_recorded_as_it_was(tmp_path, caplog):
    caplog.set_level("INFO", "heat_engine")
    port = free_port()
    with recording(f"mace://127.0.0.1:{port}", tmp_path / "old.mcap") as run:
        wait_until(lambda: "waiting for MACE" in caplog.text)
        say_again(port)
        wait_until(lambda: "MACE has closed the plug-in" in caplog.text)
    first, second = run.sessions
    assert first.verbs == {
        "FIRED": 3002,
        "DETONATION": 3002,
        "HIT": 1,
        "COLLISION": 1,
        "LASED": 2,
        "JAMMED": 2,
        "STATE_CHANGED": 5,
        "RADAR_EMISSION_STARTED": 3,
        "RADAR_EMISSION_STOPPED": 2,
        "TARGETLOCKED": 1,
        "TARGETRELEASED": 1,
        "ESM_CONTACT_DETECTED": 1,
        "ESM_CONTACT_LOST": 1,
    }
    assert (len(first.entity_ids), len(second.entity_ids), second.verbs) == (3010, 9, {"RADAR_EMISSION_STARTED": 1})
    assert component_names(first.frames) == COMPONENTS
    places = history(first, 1, "world_position")
    assert (len(places), places[0].latitude, places[0].altitude, places[0].heading) == (23, 37, 3000, approx(90))
    assert history(first, 1, "fwa_data")[0].indicated_airspeed == approx(400 * 1852 / 3600)
    assert {s.entity.name for s in first.frames[0].entities if s.entity.id == entity_id(2)} == {"Сокол 2"}
    assert run.summary.losses == {f"values that MACE failed to give: {what}": 1 for what in ("emitters", "flight.mach")}
    assert "heat mace install" not in caplog.text
