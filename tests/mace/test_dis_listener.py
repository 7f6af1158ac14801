"""Collisions, lasing and radios from DIS, on MACE's entities."""

import logging
import re
import socket

from heat_engine import entity_id
from tests.dis import pdus
from tests.mace.recording import history, recording

VIPER, GROWLER, SAM, APACHE, TRUCK = 1, 3, 4, 5, 6


def test_dis_reports_land_on_entities_by_bound_id_or_else_by_marking(mace, tmp_path, caplog):
    caplog.set_level(logging.INFO, "heat_engine")
    mace.bind({table: {"member": ""} for table in ("collision", "designator", "transmitter")})
    traffic = [
        # The stand-in's DIS ids are its own plus 10, but its truck has none. A bound id counts before a marking.
        pdus.state(VIPER + 10, marking=b"Growler 3"),
        pdus.state(50, marking=b"SUPPLY TRUC"),
        pdus.state(51, marking=b"Growler 3"),
        pdus.state(APACHE + 10),
        *(pdus.transmitter(entity, frequency=1_000_000 * entity) for entity in (VIPER + 10, 50, 51)),
        pdus.collision(50, SAM + 10, 1),
        pdus.collision(SAM + 10, 50, 2),
        *[pdus.designator(APACHE + 10, 51)] * 3,
        pdus.fire(VIPER + 10),
    ]
    with (
        recording(mace.address, tmp_path / "both.mcap", MaceDisAddress="dis://127.0.0.1:0") as run,
        mace.running() as obey,
        socket.socket(type=socket.SOCK_DGRAM) as network,
    ):
        obey("load range.mis", "enter Running", "step")
        port = int(re.search(r"listening for DIS at \S*:(\d+)", caplog.text)[1])
        for pdu in traffic:
            network.sendto(pdu, ("127.0.0.1", port))
        obey(*["step"] * 15)
    (stored,) = run.sessions
    assert stored.verbs == {"COLLISION": 1, "LASED": 1, "RADAR_EMISSION_STARTED": 1}
    ((_, reporter, collision),), ((_, designator, lased),) = stored.pairs("COLLISION"), stored.pairs("LASED")
    assert (reporter, collision.other_entity_id) == (entity_id(TRUCK), entity_id(SAM))
    assert (designator, lased.target_entity_id, lased.laser_code) == (entity_id(APACHE), entity_id("1:1:51"), 1688)
    frequencies = {key: [radio.frequency for radio in history(stored, key, "radio")] for key in (VIPER, TRUCK, GROWLER)}
    assert frequencies == {VIPER: [11e6], TRUCK: [50e6], GROWLER: []}
    assert entity_id("1:1:51") not in stored.entity_ids
    assert "COLLISION" not in dict(stored.notes)["not captured"]
