"""From a picture and the callbacks since the last one to a Snapshot."""

from collections.abc import Collection, Mapping

import numpy as np

from heat_engine import schema
from heat_engine.engine import Events, Layout, Rows, Snapshot, Table, TickTime
from heat_engine.engine.columns import repeated
from heat_engine.rules.arrays import ABSENT, KeyIndex, count_and_lowest, keep, look_up, other_than, put, take
from heat_engine.rules.episodes import Owners
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.callbacks import Callbacks
from heat_engine.rules.mace.cells import COUNT, NOBODY, Format, Scales
from heat_engine.rules.mace.components import Components
from heat_engine.rules.mace.directory import Directory
from heat_engine.rules.mace.formats import ENTITIES
from heat_engine.rules.mace.picture import Picture
from heat_engine.rules.mace.radios import Radios
from heat_engine.rules.mace.traits import traits_of
from heat_engine.rules.mace.transitions import LOCK, Selected, Transitions
from heat_engine.rules.publishing import PublishIntervals, gated_components
from heat_engine.rules.transfer import converted
from heat_engine.settings import Settings

ENVIRONMENT_KEY = NOBODY - 1

_ENVIRONMENT = ENTITIES.rows(1, key=ENVIRONMENT_KEY, name=b"Environment", kind=schema.UNIT_KIND_ENVIRONMENTAL)
_NO_WEATHER = formats.WEATHER.blank.tobytes()
_FIRST_ROW = np.zeros(1, np.int64)

_TARGET_DATA = np.dtype([("locked_by_entity_id", "u8"), ("lock_count", "u4")])
_NO_TARGET_DATA = np.array([(NOBODY, COUNT.unknown)], _TARGET_DATA)
_BLANK_LOCK = np.zeros(1, LOCK)

# MACE's lights are on or off, with no dipped beam.
_HEADLIGHT_MODES = np.array([schema.HEADLIGHT_MODE_OFF, schema.HEADLIGHT_MODE_HIGH_BEAM, 0], np.uint8)

# IFF codes by their value as dialled. The last entry is for what is no code.
_FOUR_DIGITS = np.array([b"%04d" % code for code in range(10_000)] + [b""])
_MODE_1_DIGITS = np.concatenate([[b"%02d" % code for code in range(100)], _FOUR_DIGITS[100:]])


class MaceRules:
    """One capture session's rules. `unbound` names the "table.column" cells that the simulator cannot fill."""

    def __init__(self, settings: Settings, scales: Scales | None = None, *, unbound: Collection[str] = ()) -> None:
        self._settings = settings
        self._knows_targets = "entities.target" not in unbound
        self._components = Components(scales or {})
        self._blank_clouds = self._components.clouds.rows([0])
        self._transitions = Transitions(settings, scales or {})
        self._callbacks = Callbacks(scales or {})
        self._radios = Radios(scales or {})
        self._intervals = PublishIntervals(settings)
        self.directory = Directory(ENTITIES.rows(0))
        """The entities of the latest picture."""
        self.owners = Owners.of(ENTITIES.no_rows)
        """The same, for rules of episodes."""
        tables = [*self._components.tables, *self._radios.tables]
        self.layout = Layout(
            [*tables, *self._callbacks.event_tables, *self._transitions.event_tables],
            gated=gated_components(settings),
            name=ENTITIES.dtype["name"],
        )

    def reset(self) -> None:
        """Forgets everything, as a new capture session must."""
        self.directory = Directory(ENTITIES.rows(0))
        self._transitions.reset()
        self._callbacks.reset()
        self._radios.reset()

    def snapshot(
        self, picture: Picture | None, callbacks: Mapping[Format, Rows], time: TickTime, user: str | None
    ) -> Snapshot:
        """Applies the rules to one picture and the callbacks since the last.

        Without a picture there is no news of the entities, and only callbacks go out.
        """
        if picture is None:
            return Snapshot(events=self._hear(callbacks, time))
        units = picture.entities
        traits = traits_of(units)
        self.owners = Owners.of(traits)
        self.directory = Directory(units, self.owners.keys)
        events = self._hear(callbacks, time)

        selected = _select(picture, self.owners, traits)
        entities, tables = self._with_environment(picture, units)
        if self._intervals.longest_ns:
            units["interval_ns"] = self._intervals.of(traits["kind"], traits["domain"], traits["is_own"])
            entities["interval_ns"][len(units) :] = self._intervals.other_ns

        tables |= dict.fromkeys(self._components.of_every_entity, entities)
        tables |= self._operator(traits["is_own"], user)
        tables |= self._flight(selected)
        tables |= self._equipment(picture, traits)
        tables |= self._sensors(picture, selected)
        tables |= self._links(picture[formats.CHILDREN])
        if self._knows_targets:
            tables |= self._target_data(selected.locks, len(entities))
        tables |= self._radios.rows(self.directory, time.simulation_time_seconds or 0)
        return Snapshot(entities, tables, events=events + self._transitions.diff(picture, selected, time))

    def take_folded_counts(self) -> dict[str, int]:
        """How many collision and lasing reports raised no event of their own, by the name of their counter."""
        return self._callbacks.take_folded_counts()

    def _hear(self, callbacks: Mapping[Format, Rows], time: TickTime) -> list[Events]:
        if formats.TRANSMITTER in callbacks:
            self._radios.hear(callbacks[formats.TRANSMITTER], self.directory, time.simulation_time_seconds or 0)
        return self._callbacks.events(callbacks, self.directory)

    def _with_environment(self, picture: Picture, units: Rows) -> tuple[Rows, dict[Table, Rows]]:
        weather = picture[formats.WEATHER]
        if not len(weather) or weather.tobytes() == _NO_WEATHER:
            return units, {}
        entities, table = picture.tables[ENTITIES], self._components.clouds
        put(entities[-1:], _FIRST_ROW, _ENVIRONMENT)
        clouds = converted(weather, self._blank_clouds, _FIRST_ROW)
        clouds["entity"][0] = len(units)
        return entities, {table: clouds}

    def _operator(self, is_own: Rows, user: str | None) -> dict[Table, Rows]:
        if user is None:
            return {}
        rows = self._components.user.rows(other_than(is_own, False))
        rows["user_name"] = user
        return {self._components.user: rows}

    def _flight(self, selected: Selected) -> dict[Table, Rows]:
        components, tables = self._components, {}
        if self._settings.capture_air_environment:
            tables[components.air_data] = selected.aircraft
        if self._settings.capture_flight_detail:
            tables[components.aircraft] = selected.aircraft
            tables[components.fixed_wing] = tables[components.surfaces] = selected.fixed_wing
        return tables

    def _equipment(self, picture: Picture, traits: Rows) -> dict[Table, Rows]:
        components, lights, iff = self._components, picture[formats.LIGHTS], picture[formats.IFF]
        lights["headlight_mode"] = look_up(_HEADLIGHT_MODES, lights["headlights"])
        iff["mode_1_digits"] = look_up(_MODE_1_DIGITS, iff["mode_1_code"])
        iff["mode_2_digits"] = look_up(_FOUR_DIGITS, iff["mode_2_code"])
        iff["mode_3a_digits"] = look_up(_FOUR_DIGITS, iff["mode_3a_code"])
        return {
            components.aircraft_lights: _of(lights, traits["is_aircraft"]),
            components.vehicle_lights: _of(lights, traits["is_ground_vehicle"]),
            components.iff: iff,
            components.networks: picture[formats.NETWORKS],
            components.stores: picture[formats.STORES],
        }

    def _sensors(self, picture: Picture, selected: Selected) -> dict[Table, Rows]:
        components, receivers = self._components, picture[formats.RECEIVERS]
        tables = {components.receiver_characteristics: receivers, components.receiver_environment: receivers}
        if self._settings.capture_emissions:
            tables[components.emitters] = selected.emitters
        if self._settings.capture_sensor_contacts:
            tables[components.contacts] = picture[formats.CONTACTS]
        return tables

    def _links(self, children: Rows) -> dict[Table, Rows]:
        """MACE lists children and has no parent accessor. A child that two entities list goes to the first."""
        if not len(children):
            return {}
        children = take(children, KeyIndex(children["child"]).distinct())
        places = self.directory.by_key.find(children["child"])
        rows = self._components.linked.rows(places)
        rows["parent_entity_id"] = take(self.directory.keys, children["entity"])
        return {self._components.linked: keep(rows, places, ABSENT)}

    def _target_data(self, locks: Rows, row_count: int) -> dict[Table, Rows]:
        """Each entity's own view of the target assignments. Of several that hold it, the lowest id is named."""
        directory, rows = self.directory, repeated(_NO_TARGET_DATA, row_count)
        targets, lockers = directory.by_key.find(locks["target"]), take(directory.keys, locks["entity"])
        units = rows[: len(directory.keys)]
        units["lock_count"], units["locked_by_entity_id"] = count_and_lowest(targets, lockers, len(units))
        return {self._components.target_data: rows}


def _select(picture: Picture, owners: Owners, traits: Rows) -> Selected:
    aircraft = _of(picture[formats.FLIGHT], traits["is_aircraft"])
    if (locks := picture.locks) is None:
        lockers = other_than(traits["target"], NOBODY)
        locks = converted(traits, _BLANK_LOCK, lockers)
        locks["entity"] = lockers
    # Where MACE does not say whether a mode transmits, being listed is taken to mean that it does.
    emitters = picture[formats.EMITTERS]
    transmitting = keep(emitters, emitters["active"])
    return Selected(owners, traits["unread"], aircraft, _of(aircraft, traits["has_fixed_wings"]), transmitting, locks)


def _of(rows: Rows, is_wanted: Rows) -> Rows:
    """The rows whose entity is wanted."""
    return keep(rows, take(is_wanted, rows["entity"]))
