"""Every table that is copied out of MACE. The plug-in is built with this layout, and a binding table fills it."""

from heat_engine import schema
from heat_engine.rules.mace.cells import (
    COUNT,
    FLAG,
    KEY,
    SHORT_COUNT,
    Cell,
    Format,
    Kind,
    Shape,
    choice,
    deciding,
    number,
    own,
    text,
)

_ANGLE, _LENGTH, _SPEED, _RATIO, _POWER = number("deg"), number("m"), number("m/s"), number("1"), number("dBm")
_FREQUENCY, _SECONDS = number("Hz", "f8"), number("s", "f8")
_PLACE = {"latitude": number("deg", "f8"), "longitude": number("deg", "f8"), "altitude": number("m", "f8")}
_STATES = ("LOADING", "INITIALIZED", "RESET", "RUNNING", "PAUSED", "STOPPED", "UNDEFINED")


def _vector(name: str, axes: str, unit: str) -> dict[str, Cell]:
    return {f"{name}_{axis}": number(unit) for axis in axes.split()}


def _dis_id(prefix: str) -> dict[str, Cell]:
    return {f"{prefix}dis_{part}": SHORT_COUNT for part in ("site", "application", "entity")}


def _part(table: str, /, **cells: Cell) -> Format:
    return Format(table, Shape.PART, entity=own("u4"), **cells)


def _list(table: str, /, **cells: Cell) -> Format:
    return Format(table, Shape.LIST, entity=own("u4"), **cells)


def _callback(table: str, /, **cells: Cell) -> Format:
    times = {"order": own("u8"), "time_ns": own("i8"), "simulation_time_seconds": own("f8")}
    return Format(table, Shape.CALLBACK, **times, **cells)


MISSION = Format(
    "mission",
    Shape.MISSION,
    time=_SECONDS,
    start_time=_SECONDS,
    state=Cell(Kind.CHOICE, "u1", 0, choices={name: code for code, name in enumerate(_STATES, 1)}),
    name=text(512),
)

WEATHER = Format(
    "weather",
    Shape.MISSION,
    visibility=_LENGTH,
    cloud_coverage=_RATIO,
    cloud_base=_LENGTH,
    cloud_top=_LENGTH,
    fog_density=_RATIO,
    fog_present=FLAG,
    precipitation_type=choice(schema.PrecipitationType),
)

# What the rules read of every entity comes first, so that they touch one cache line of each row.
ENTITIES = Format(
    "entities",
    Shape.ENTITIES,
    key=KEY,
    interval_ns=own("i8"),
    target=deciding(KEY),
    unread=own("u2"),
    leaving=own("?"),
    kind=choice(schema.UnitKind),
    domain=choice(schema.UnitDomain),
    airframe=choice(schema.AirframeType),
    internal=FLAG,
    manual=FLAG,
    **_PLACE,
    heading=_ANGLE,
    pitch=_ANGLE,
    roll=_ANGLE,
    **_vector("velocity", "north east down", "m/s"),
    **_vector("acceleration", "north east down", "m/s^2"),
    **_vector("rate", "roll pitch yaw", "deg/s"),
    ground_speed=_SPEED,
    true_airspeed=_SPEED,
    total_fuel_mass=number("kg"),
    health=_RATIO,
    killed=FLAG,
    mobility_kill=FLAG,
    affiliation=choice(schema.ForceAffiliation),
    weapons_posture=choice(schema.WeaponsPosture),
    engagement_posture=choice(schema.EngagementPosture),
    emission_control=choice(schema.EmissionControl),
    team=text(18),
    radar_cross_section=number("dBsm"),
    infrared_intensity=_RATIO,
    eoir_mode=text(18),
    **_dis_id(""),
    type_name=text(48),
    name=text(64),
)

FLIGHT = _part(
    "flight",
    on_ground=FLAG,
    stall_warning=FLAG,
    overspeed_warning=FLAG,
    altitude_above_ground=_LENGTH,
    indicated_altitude=_LENGTH,
    g_force=_RATIO,
    ambient_temperature=number("degC"),
    ambient_pressure=number("Pa"),
    air_density=number("kg/m^3"),
    wind_speed=_SPEED,
    wind_direction=_ANGLE,
    indicated_airspeed=_SPEED,
    mach=_RATIO,
    angle_of_attack=_ANGLE,
    aileron_position=_RATIO,
    elevator_position=_RATIO,
    rudder_position=_RATIO,
    flap_deflection=_ANGLE,
    speed_brake_position=_RATIO,
)

LIGHTS = _part(
    "lights",
    navigation_lights=FLAG,
    landing_lights=FLAG,
    anti_collision_lights=FLAG,
    formation_lights=FLAG,
    headlights=FLAG,
    brake_lights=FLAG,
    headlight_mode=own(choice(schema.HeadlightMode)),
)

IFF = _part(
    "iff",
    system_mode=choice(schema.IffSystemMode),
    **{f"mode_{mode}_enabled": FLAG for mode in ("1", "2", "3a", "4", "5", "c", "s")},
    **{f"mode_{mode}_code": SHORT_COUNT for mode in ("1", "2", "3a")},
    **{f"mode_{mode}_digits": own(text(4)) for mode in ("1", "2", "3a")},
)

SELECTION = _part("selection", weapon=deciding(text(44)))

EMITTERS = _list(
    "emitters",
    emitter_id=deciding(COUNT),
    beam_id=deciding(COUNT),
    active=deciding(FLAG),
    function=choice(schema.EmitterFunction),
    frequency=_FREQUENCY,
    bandwidth=_FREQUENCY,
    effective_radiated_power=_POWER,
    pulse_repetition_frequency=number("Hz"),
    pulse_width=number("s"),
    azimuth_center=_ANGLE,
    name=text(32),
    mode=text(24),
)

CONTACTS = _list(
    "contacts",
    sensor_id=COUNT,
    target=KEY,
    range=_LENGTH,
    bearing=_ANGLE,
    elevation=_ANGLE,
    state=choice(schema.ContactState),
    perceived_affiliation=choice(schema.ForceAffiliation),
)

RECEIVERS = _list(
    "receivers",
    receiver_id=COUNT,
    frequency=_FREQUENCY,
    bandwidth=_FREQUENCY,
    sensitivity=_POWER,
    noise_figure=number("dB"),
    antenna_gain=number("dBi"),
    noise_floor=_POWER,
    jamming_power=_POWER,
    jammed=FLAG,
    name=text(32),
    mode=text(19),
)

WARNINGS = _list(
    "warnings",
    emitter_id=deciding(COUNT),
    emitter=deciding(KEY),
    frequency=_FREQUENCY,
    bearing=_ANGLE,
    signal_strength=_POWER,
    function=choice(schema.EmitterFunction),
    emitter_name=text(31),
)

VICTIMS = _list(
    "victims",
    jammer_emitter_id=deciding(COUNT),
    victim=deciding(KEY),
    frequency=_FREQUENCY,
    jammer_name=text(32),
    technique=text(24),
)

NETWORKS = _list("networks", net_number=COUNT, active=FLAG, name=text(15), track_number=text(8), callsign=text(16))

STORES = _list("stores", store_id=COUNT, count=COUNT, resource_type=choice(schema.ResourceType), name=text(43))

CHILDREN = _list("children", child=KEY)

FIRED = _callback(
    "fired",
    shooter=KEY,
    munition=KEY,
    target=KEY,
    **_PLACE,
    **{f"target_{name}": cell for name, cell in _PLACE.items()},
    weapon_name=text(48),
    munition_name=text(48),
)

DETONATION = _callback(
    "detonation",
    shooter=KEY,
    munition=KEY,
    target=KEY,
    **_PLACE,
    time_of_flight=number("s"),
    result=choice(schema.DetonationResult),
    munition_name=text(48),
)

HIT = _callback("hit", victim=KEY, munition=KEY, **_PLACE, damage=_RATIO, munition_name=text(48))

# A PDU may name its entities by MACE's id or by their DIS id, so each party has cells for both.
COLLISION = _callback(
    "collision",
    key=KEY,
    other_key=KEY,
    **_dis_id(""),
    **_dis_id("other_"),
    mass=number("kg"),
    collision_type=choice(schema.CollisionType),
)

DESIGNATOR = _callback(
    "designator",
    key=KEY,
    other_key=KEY,
    **_dis_id(""),
    **_dis_id("other_"),
    laser_code=COUNT,
    power=number("W"),
    wavelength=_LENGTH,
)

TRANSMITTER = _callback(
    "transmitter",
    key=KEY,
    frequency=_FREQUENCY,
    entity=own("u4"),
    radio_id=COUNT,
    **_dis_id(""),
    secure=FLAG,
    selected=FLAG,
    powered=FLAG,
    transmitting=FLAG,
    band=own(choice(schema.RadioBand)),
)

OF_ENTITIES = (
    FLIGHT,
    LIGHTS,
    IFF,
    SELECTION,
    EMITTERS,
    CONTACTS,
    RECEIVERS,
    WARNINGS,
    VICTIMS,
    NETWORKS,
    STORES,
    CHILDREN,
)
CALLBACKS = (FIRED, DETONATION, HIT, COLLISION, DESIGNATOR, TRANSMITTER)
FORMATS = (MISSION, WEATHER, ENTITIES, *OF_ENTITIES, *CALLBACKS)


def unread_bit(table: Format) -> int:
    """Set in an entity's `unread` if its rows of `table`, or a cell of them that decides events, failed to read."""
    return 1 << (ENTITIES, *OF_ENTITIES).index(table)
