"""From a picture and the callbacks since the last one to a Snapshot."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from heat_engine import schema
from heat_engine.engine import EventTable, Layout, Rows, Snapshot, Table, TickTime
from heat_engine.rules.mace import formats
from heat_engine.rules.mace.callbacks import Callbacks
from heat_engine.rules.mace.cells import NOBODY, UNKNOWN_FLAG, Format, Scales
from heat_engine.rules.mace.components import Components
from heat_engine.rules.mace.directory import Directory
from heat_engine.rules.mace.formats import ENTITIES
from heat_engine.rules.mace.picture import ABSENT, Picture, where
from heat_engine.rules.mace.radios import Radios
from heat_engine.rules.mace.transitions import LOCK, Selected, Transitions
from heat_engine.rules.publishing import PublishIntervals, gated_components
from heat_engine.settings import Settings

ENVIRONMENT_KEY = NOBODY - 1

_ENVIRONMENT = ENTITIES.rows(1, key=ENVIRONMENT_KEY, name=b"Environment", kind=schema.UNIT_KIND_ENVIRONMENTAL)

# MACE's lights are on or off, with no dipped beam.
_HEADLIGHT_MODES = np.array([schema.HEADLIGHT_MODE_OFF, schema.HEADLIGHT_MODE_HIGH_BEAM, 0], np.uint8)

# IFF codes by their value as dialled. The last entry is for what is no code.
_FOUR_DIGITS = np.array([b"%04d" % code for code in range(10_000)] + [b""])
_MODE_1_DIGITS = np.concatenate([[b"%02d" % code for code in range(100)], _FOUR_DIGITS[100:]])


class MaceRules:
    """One capture session's rules. `unbound` names the "table.column" cells that the simulator cannot fill.

    `borrowed` tables, which are filled elsewhere, join the layout. They replace the transmitter cache.
    """

    def __init__(
        self,
        settings: Settings,
        scales: Scales | None = None,
        *,
        unbound: Collection[str] = (),
        borrowed: Sequence[Table | EventTable] = (),
    ) -> None:
        self._settings = settings
        self._knows_targets = "entities.target" not in unbound
        self._components = Components(scales or {})
        self._transitions = Transitions(settings, scales or {})
        self._callbacks = Callbacks(scales or {})
        self._radios = None if borrowed else Radios(scales or {})
        self._intervals = PublishIntervals(settings)
        self.directory = Directory(ENTITIES.rows(0))
        """The entities of the latest picture."""
        tables = [*self._components.tables, *(self._radios.tables if self._radios else borrowed)]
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
        if self._radios:
            self._radios.reset()

    def snapshot(
        self, picture: Picture | None, callbacks: Mapping[Format, Rows], time: TickTime, user: str | None
    ) -> Snapshot:
        """Without a picture there is no news of the entities, and only callbacks go out."""
        if picture:
            self.directory = Directory(picture.entities)
        events = self._callbacks.events(callbacks, self.directory)
        seconds = time.simulation_time_seconds or 0
        if self._radios and formats.TRANSMITTER in callbacks:
            self._radios.hear(callbacks[formats.TRANSMITTER], self.directory, seconds)
        if picture is None:
            return Snapshot(events=events)

        entities, tables = self._with_environment(picture)
        kinds, domains = np.ascontiguousarray(entities["kind"]), np.ascontiguousarray(entities["domain"])
        is_own = (entities["internal"] == 1) & (entities["manual"] == 1)
        if self._intervals.longest_ns:
            entities["interval_ns"] = self._intervals.of(kinds, domains, is_own)
        is_vehicle = kinds != schema.UNIT_KIND_MUNITION
        is_aircraft = is_vehicle & (domains == schema.UNIT_DOMAIN_AIR)
        selected = self._select(picture, is_aircraft)

        tables |= dict.fromkeys(self._components.of_every_entity, entities)
        tables |= self._operator(is_own, user)
        tables |= self._flight(selected)
        tables |= self._equipment(picture, is_aircraft, is_vehicle & (domains == schema.UNIT_DOMAIN_LAND))
        tables |= self._sensors(picture, selected)
        tables |= self._links(picture[formats.CHILDREN])
        if self._knows_targets:
            tables |= self._target_data(selected.locks, len(entities))
        if self._radios:
            tables |= self._radios.rows(self.directory, seconds)
        return Snapshot(entities, tables, events=events + self._transitions.diff(picture, selected, time))

    def _with_environment(self, picture: Picture) -> tuple[Rows, dict[Table, Rows]]:
        weather = picture[formats.WEATHER]
        if not len(weather) or weather.tobytes() == formats.WEATHER.blank.tobytes():
            return picture.entities, {}
        entities = picture.tables[ENTITIES]
        entities[-1:] = _ENVIRONMENT
        clouds = self._components.clouds.rows([len(entities) - 1])
        clouds[list(formats.WEATHER.cells)] = weather
        return entities, {self._components.clouds: clouds}

    def _select(self, picture: Picture, is_aircraft: Rows) -> Selected:
        entities, flight, emitters = picture.entities, picture[formats.FLIGHT], picture[formats.EMITTERS]
        aircraft = where(flight, is_aircraft[flight["entity"]])
        fixed_wing = where(aircraft, entities["airframe"][aircraft["entity"]] == schema.AIRFRAME_TYPE_FIXED_WING)
        lockers = np.flatnonzero(entities["target"] != NOBODY)
        locks = np.empty(len(lockers), LOCK)
        locks["entity"], locks["target"] = lockers, entities["target"][lockers]
        # Where MACE does not say whether a mode transmits, being listed is taken to mean that it does.
        return Selected(self.directory, aircraft, fixed_wing, where(emitters, emitters["active"] != 0), locks)

    def _operator(self, is_own: Rows, user: str | None) -> dict[Table, Rows]:
        if user is None:
            return {}
        rows = self._components.user.rows(np.flatnonzero(is_own))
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

    def _equipment(self, picture: Picture, is_aircraft: Rows, is_ground_vehicle: Rows) -> dict[Table, Rows]:
        components, lights, iff = self._components, picture[formats.LIGHTS], picture[formats.IFF]
        lights["headlight_mode"] = _HEADLIGHT_MODES.take(lights["headlights"], mode="clip")
        for mode, digits in (("1", _MODE_1_DIGITS), ("2", _FOUR_DIGITS), ("3a", _FOUR_DIGITS)):
            iff[f"mode_{mode}_digits"] = digits.take(iff[f"mode_{mode}_code"], mode="clip")
        return {
            components.aircraft_lights: where(lights, is_aircraft[lights["entity"]]),
            components.vehicle_lights: where(lights, is_ground_vehicle[lights["entity"]]),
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
        places, first = np.unique(self.directory.by_key.find(children["child"]), return_index=True)
        rows = self._components.linked.rows(places[places != ABSENT])
        rows["parent_entity_id"] = self.directory.keys[children["entity"][first[places != ABSENT]]]
        return {self._components.linked: rows}

    def _target_data(self, locks: Rows, row_count: int) -> dict[Table, Rows]:
        """Each entity's own view of the target assignments. Of several that hold it, the lowest id is named."""
        keys = self.directory.keys
        targets = self.directory.by_key.find(locks["target"]) if len(locks) else np.zeros(0, np.intp)
        lockers, targets = keys[locks["entity"][targets != ABSENT]], targets[targets != ABSENT]
        counts, locked_by = np.bincount(targets, minlength=row_count), np.full(row_count, NOBODY, np.uint64)
        np.minimum.at(locked_by, targets, lockers)
        rows = np.empty(row_count, list(self._components.target_data.format.required.items()))
        rows["locked"], rows["lock_count"], rows["locked_by_entity_id"] = counts > 0, counts, locked_by
        rows[len(keys) :] = (UNKNOWN_FLAG, NOBODY, 2**32 - 1)
        return {self._components.target_data: rows}
