import pytest

from heat_engine import entity_id, schema
from tests.recording.written import BLUE, RED, Station, at, entity, side, write
from tests.support import heat, shared

NASTY = '=cmd|"/c x",</script><img src=x onerror=alert(1)>\n-1\\'


def _unit(kind, domain, **more):
    return schema.UnitTypeComponent(kind=f"UNIT_KIND_{kind}", domain=f"UNIT_DOMAIN_{domain}", **more)


def duel_station():
    """A helicopter locks a tank and kills it with a missile. A bystander with a nasty name leaves."""
    tank, missile = entity_id("Tank"), entity_id("Missile")
    lock = schema.TargetTrackingEvent(target_entity_id=tank)
    shot = schema.FiredEvent(bullet_entity_id=missile, target_entity_id=tank, weapon_name="Hellfire")
    blast = schema.DetonationEvent(munition_entity_id=missile, position={"latitude": 36.05, "longitude": -115})
    gunship = _unit("PLATFORM", "AIR", airframe="AIRFRAME_TYPE_ROTARY_WING", type_name="AH-64")
    radios = schema.RadioComponent(name=NASTY, radios=[{"frequency": 251e6}, {"frequency": 121.5e6}])

    def apache(time, *more):
        position = at(36 + time / 1000, -115, 500 + 10 * time, heading=10, pitch=-5, roll=0.1)
        return entity("Apache", position, schema.DynamicsComponent(velocity={"x": 30, "y": 40, "z": 0}), *more)

    station = Station().frame(
        0,
        apache(0, side(BLUE), gunship, schema.HeatUserComponent(user_name="pilot-1")),
        entity("Tank", at(36.05, -115), side(RED), _unit("PLATFORM", "LAND"), schema.HealthComponent(health=1)),
        entity(NASTY, at(36.02, -115.02), radios),
        entity("Nowhere", side(RED)),
    )
    station.frame(1, apache(1), events=[("TARGETLOCKED", "Apache", lock)])
    launched = entity("Missile", at(36.002, -115, 520), side(BLUE), _unit("MUNITION", "AIR"))
    station.frame(2, apache(2), launched, events=[("FIRED", "Apache", shot)])
    struck = [("HIT", "Tank", schema.HitEvent(bullet_entity_id=missile)), ("DETONATION", "Apache", blast)]
    wreck = entity("Tank", at(36.05, -115), schema.HealthComponent(health=0, killed=True))
    station.frame(6, apache(6), wreck, events=struck, removed=["Missile"])
    station.frame(7, apache(7), events=[("TARGETRELEASED", "Apache", lock)], removed=[NASTY, "Nowhere"])
    station.frame(20, apache(20), events=[("BOOKMARKED", "", schema.BookmarkEvent(label=NASTY))])
    station.note(8, "session", "paused").note(11, "session", "running")
    station.note(13, "outage", "began: the link fell silent").note(18, "outage", "ended after 5.0 s")
    return station.note(0, "not captured", "fuel flow")


@pytest.fixture(scope="session")
def duel(tmp_path_factory):
    return write(tmp_path_factory.mktemp("duel") / "duel.mcap", duel_station())


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "demo.mcap"
    heat("demo", "-o", path, "--entities", 60, "--seconds", 25, "--interval-ms", 250)
    return path


@pytest.fixture(scope="session")
def convoy(tmp_path_factory):
    path = tmp_path_factory.mktemp("convoy") / "convoy.mcap"
    heat("record", shared("data/dis/vrforces_apache_convoy.pcap"), "-o", path)
    return path
