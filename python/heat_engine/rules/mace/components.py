"""Which cell fills which field. What is named nowhere here is never set: `cleared_hot`, `link_type`, a loadout."""

from heat_engine import schema
from heat_engine.engine import Column, Table
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.cells import COUNT, NOBODY, Scales
from heat_engine.rules.mace.formats import ENTITIES, FLIGHT, IFF, LIGHTS, RECEIVERS

SEA_LEVEL = schema.ALTITUDE_DATUM_MEAN_SEA_LEVEL


def _vector(name: str, axes: str, field: str) -> dict[str, str]:
    return {f"{name}_{axis}": f"{field}.{letter}" for axis, letter in zip(axes.split(), "xyz", strict=True)}


class Components:
    """The engine's tables, for rows whose numbers are stated as `scales` says."""

    def __init__(self, scales: Scales) -> None:
        self.of_every_entity = _of_every_entity(scales)
        self.user = Table(schema.HeatUserComponent, [Column("user_name", "S36")])
        self.target_data = Table(
            schema.TargetDataComponent,
            [
                # One cell fills two fields: `locked` says whether the count is other than 0.
                Column("lock_count", "u4", "locked", unknown=COUNT.unknown),
                Column("locked_by_entity_id", "u8", unknown=NOBODY, holds_key=True),
                Column("lock_count", "u4", unknown=COUNT.unknown),
            ],
        )
        self.linked = Table(schema.LinkedEntityComponent, [Column("parent_entity_id", "u8", holds_key=True)])
        self.clouds = Table(schema.CloudDataComponent, formats.WEATHER.columns(scales, *formats.WEATHER.cells))
        self._declare_flight(scales)
        self._declare_equipment(scales)
        self._declare_sensors(scales)

    @property
    def tables(self) -> list[Table]:
        return [*self.of_every_entity, *(table for table in vars(self).values() if isinstance(table, Table))]

    def _declare_flight(self, scales: Scales) -> None:
        air = ("ambient_temperature", "ambient_pressure", "air_density", "wind_speed", "wind_direction")
        aircraft = ("on_ground", "altitude_above_ground", "indicated_altitude", "g_force")
        fixed_wing = ("indicated_airspeed", "mach", "angle_of_attack", "stall_warning", "overspeed_warning")
        surfaces = ("aileron_position", "elevator_position", "rudder_position", "flap_deflection")
        self.air_data = Table(schema.AirDataComponent, FLIGHT.columns(scales, *air))
        self.aircraft = Table(schema.GenericAircraftComponent, FLIGHT.columns(scales, *aircraft))
        self.fixed_wing = Table(schema.FWADataComponent, FLIGHT.columns(scales, *fixed_wing))
        self.surfaces = Table(
            schema.FWAControlSurfacesComponent, FLIGHT.columns(scales, *surfaces, "speed_brake_position")
        )

    def _declare_equipment(self, scales: Scales) -> None:
        lights = ("navigation_lights", "landing_lights", "anti_collision_lights", "formation_lights")
        self.aircraft_lights = Table(schema.AircraftLightingComponent, LIGHTS.columns(scales, *lights))
        self.vehicle_lights = Table(
            schema.GroundVehicleLightingComponent, LIGHTS.columns(scales, "headlight_mode", "brake_lights")
        )
        modes = [name for name in IFF.cells if name.endswith("_enabled")]
        codes = {name: name.replace("digits", "code") for name in IFF.cells if name.endswith("_digits")}
        self.iff = Table(schema.IffComponent, IFF.columns(scales, "system_mode", *modes, **codes))
        network = ("name", "active", "net_number", "track_number", "callsign")
        self.networks = Table(schema.DataLinkComponent, formats.NETWORKS.columns(scales, *network, under="networks"))
        store = ("store_id", "name", "resource_type", "count")
        self.stores = Table(schema.ResourceStoresComponent, formats.STORES.columns(scales, *store, under="stores"))

    def _declare_sensors(self, scales: Scales) -> None:
        emitter = [name for name in formats.EMITTERS.cells if name != "entity"]
        self.emitters = Table(schema.EmissionComponent, formats.EMITTERS.columns(scales, *emitter, under="emitters"))
        contact = ("sensor_id", "state", "range", "bearing", "elevation", "perceived_affiliation")
        self.contacts = Table(
            schema.SensorContactsComponent,
            formats.CONTACTS.columns(scales, *contact, target="target_entity_id", under="contacts"),
            constants={"contacts.sensor_type": schema.SENSOR_TYPE_RADAR},
        )
        design = ("name", "mode", "frequency", "bandwidth", "sensitivity", "noise_figure", "antenna_gain")
        self.receiver_characteristics = Table(
            schema.ReceiverCharacteristicsComponent,
            RECEIVERS.columns(scales, "receiver_id", *design, under="receivers"),
        )
        self.receiver_environment = Table(
            schema.ReceiverEnvironmentComponent,
            RECEIVERS.columns(scales, "receiver_id", "noise_floor", "jamming_power", "jammed", under="receivers"),
        )


def _of_every_entity(scales: Scales) -> list[Table]:
    """The tables that are fed the entity rows themselves."""

    def columns(*names: str, **fields: str) -> list[Column]:
        return ENTITIES.columns(scales, *names, **fields)

    vectors = _vector("velocity", "north east down", "velocity")
    vectors |= _vector("acceleration", "north east down", "acceleration")
    vectors |= _vector("rate", "roll pitch yaw", "angular_velocity")
    dis_id = {f"dis_{part}": f"dis_id.{part}" for part in ("site", "application", "entity")}
    postures = ("weapons_posture", "engagement_posture", "emission_control")
    return [
        Table(
            schema.WorldPositionComponent,
            columns("latitude", "longitude", "altitude", "heading", "pitch", "roll"),
            constants={"altitude_datum": SEA_LEVEL},
        ),
        Table(schema.DynamicsComponent, columns("ground_speed", "true_airspeed", **vectors)),
        # MACE has no maximum of its own.
        Table(schema.HealthComponent, columns("health", "killed", "mobility_kill"), constants={"max_health": 1.0}),
        Table(schema.UnitTypeComponent, columns("kind", "domain", "airframe", "type_name", **dis_id)),
        Table(schema.CombatStateComponent, columns("affiliation", "team", *postures)),
        Table(schema.SignatureComponent, columns("radar_cross_section", "infrared_intensity", "eoir_mode")),
        Table(schema.ResourceStoresComponent, columns("total_fuel_mass")),
    ]
