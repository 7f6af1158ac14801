# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import aircraft_pb2 as _aircraft_pb2
from . import appearance_pb2 as _appearance_pb2
from . import avionics_pb2 as _avionics_pb2
from . import biometrics_pb2 as _biometrics_pb2
from . import combat_pb2 as _combat_pb2
from . import command_events_pb2 as _command_events_pb2
from . import common_pb2 as _common_pb2
from . import communications_pb2 as _communications_pb2
from . import contacts_pb2 as _contacts_pb2
from . import emission_pb2 as _emission_pb2
from . import environment_pb2 as _environment_pb2
from . import fixed_wing_pb2 as _fixed_wing_pb2
from . import ground_vehicle_pb2 as _ground_vehicle_pb2
from . import identity_pb2 as _identity_pb2
from . import iff_pb2 as _iff_pb2
from . import logistics_pb2 as _logistics_pb2
from . import media_pb2 as _media_pb2
from . import motion_pb2 as _motion_pb2
from . import options_pb2 as _options_pb2
from . import receivers_pb2 as _receivers_pb2
from . import rotary_wing_pb2 as _rotary_wing_pb2
from . import sensor_events_pb2 as _sensor_events_pb2
from . import sonar_pb2 as _sonar_pb2
from . import state_events_pb2 as _state_events_pb2
from . import training_events_pb2 as _training_events_pb2
from . import uas_pb2 as _uas_pb2
from . import verbs_pb2 as _verbs_pb2
from . import weapon_events_pb2 as _weapon_events_pb2
from . import xr_pb2 as _xr_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SimulationFrame(_message.Message):
    __slots__ = ("simulation_time_seconds", "timestamp", "sequence", "entities", "events", "removed_entity_ids", "gated_components")
    SIMULATION_TIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    REMOVED_ENTITY_IDS_FIELD_NUMBER: _ClassVar[int]
    GATED_COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    simulation_time_seconds: float
    timestamp: _common_pb2.Timestamp
    sequence: int
    entities: _containers.RepeatedCompositeFieldContainer[EntityState]
    events: _containers.RepeatedCompositeFieldContainer[EntityEvent]
    removed_entity_ids: _containers.RepeatedScalarFieldContainer[int]
    gated_components: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, simulation_time_seconds: _Optional[float] = ..., timestamp: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., sequence: _Optional[int] = ..., entities: _Optional[_Iterable[_Union[EntityState, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[EntityEvent, _Mapping]]] = ..., removed_entity_ids: _Optional[_Iterable[int]] = ..., gated_components: _Optional[_Iterable[int]] = ...) -> None: ...

class EntityState(_message.Message):
    __slots__ = ("entity",)
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    entity: Entity
    def __init__(self, entity: _Optional[_Union[Entity, _Mapping]] = ...) -> None: ...

class Entity(_message.Message):
    __slots__ = ("id", "name", "components")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    COMPONENTS_FIELD_NUMBER: _ClassVar[int]
    id: int
    name: str
    components: _containers.RepeatedCompositeFieldContainer[Component]
    def __init__(self, id: _Optional[int] = ..., name: _Optional[str] = ..., components: _Optional[_Iterable[_Union[Component, _Mapping]]] = ...) -> None: ...

class Component(_message.Message):
    __slots__ = ("world_position", "dynamics", "health", "resource_stores", "generic_aircraft", "air_data", "emission", "sensor_contacts", "transform", "linked_entity", "heat_user", "unit_type", "spatial", "gaze", "pupillometry_data", "biometric_sensor", "wearable_bio_sensor", "wheel", "ground_vehicle_control", "ground_vehicle_powertrain", "ground_vehicle_lighting", "ground_vehicle_suspension", "aircraft_engine", "aircraft_landing_gear", "aircraft_lighting", "aircraft_avionics", "aircraft_display_state", "atc_data", "radar", "fuel_system", "fwa_data", "fwa_control_surfaces", "fwa_input", "rotary_input", "rotary_wing_data", "uas_controls", "uas_motor", "uas_data_link", "signature", "receiver_characteristics", "receiver_environment", "rf_environment", "iff", "passive_sonar_detection", "sonobuoy_data", "cloud_data", "combat_state", "target_data", "weapon_loadout", "data_link", "radio", "capacity_data", "stream", "articulation", "dis_appearance")
    WORLD_POSITION_FIELD_NUMBER: _ClassVar[int]
    DYNAMICS_FIELD_NUMBER: _ClassVar[int]
    HEALTH_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_STORES_FIELD_NUMBER: _ClassVar[int]
    GENERIC_AIRCRAFT_FIELD_NUMBER: _ClassVar[int]
    AIR_DATA_FIELD_NUMBER: _ClassVar[int]
    EMISSION_FIELD_NUMBER: _ClassVar[int]
    SENSOR_CONTACTS_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    LINKED_ENTITY_FIELD_NUMBER: _ClassVar[int]
    HEAT_USER_FIELD_NUMBER: _ClassVar[int]
    UNIT_TYPE_FIELD_NUMBER: _ClassVar[int]
    SPATIAL_FIELD_NUMBER: _ClassVar[int]
    GAZE_FIELD_NUMBER: _ClassVar[int]
    PUPILLOMETRY_DATA_FIELD_NUMBER: _ClassVar[int]
    BIOMETRIC_SENSOR_FIELD_NUMBER: _ClassVar[int]
    WEARABLE_BIO_SENSOR_FIELD_NUMBER: _ClassVar[int]
    WHEEL_FIELD_NUMBER: _ClassVar[int]
    GROUND_VEHICLE_CONTROL_FIELD_NUMBER: _ClassVar[int]
    GROUND_VEHICLE_POWERTRAIN_FIELD_NUMBER: _ClassVar[int]
    GROUND_VEHICLE_LIGHTING_FIELD_NUMBER: _ClassVar[int]
    GROUND_VEHICLE_SUSPENSION_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_ENGINE_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_LANDING_GEAR_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_LIGHTING_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_AVIONICS_FIELD_NUMBER: _ClassVar[int]
    AIRCRAFT_DISPLAY_STATE_FIELD_NUMBER: _ClassVar[int]
    ATC_DATA_FIELD_NUMBER: _ClassVar[int]
    RADAR_FIELD_NUMBER: _ClassVar[int]
    FUEL_SYSTEM_FIELD_NUMBER: _ClassVar[int]
    FWA_DATA_FIELD_NUMBER: _ClassVar[int]
    FWA_CONTROL_SURFACES_FIELD_NUMBER: _ClassVar[int]
    FWA_INPUT_FIELD_NUMBER: _ClassVar[int]
    ROTARY_INPUT_FIELD_NUMBER: _ClassVar[int]
    ROTARY_WING_DATA_FIELD_NUMBER: _ClassVar[int]
    UAS_CONTROLS_FIELD_NUMBER: _ClassVar[int]
    UAS_MOTOR_FIELD_NUMBER: _ClassVar[int]
    UAS_DATA_LINK_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_CHARACTERISTICS_FIELD_NUMBER: _ClassVar[int]
    RECEIVER_ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    RF_ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    IFF_FIELD_NUMBER: _ClassVar[int]
    PASSIVE_SONAR_DETECTION_FIELD_NUMBER: _ClassVar[int]
    SONOBUOY_DATA_FIELD_NUMBER: _ClassVar[int]
    CLOUD_DATA_FIELD_NUMBER: _ClassVar[int]
    COMBAT_STATE_FIELD_NUMBER: _ClassVar[int]
    TARGET_DATA_FIELD_NUMBER: _ClassVar[int]
    WEAPON_LOADOUT_FIELD_NUMBER: _ClassVar[int]
    DATA_LINK_FIELD_NUMBER: _ClassVar[int]
    RADIO_FIELD_NUMBER: _ClassVar[int]
    CAPACITY_DATA_FIELD_NUMBER: _ClassVar[int]
    STREAM_FIELD_NUMBER: _ClassVar[int]
    ARTICULATION_FIELD_NUMBER: _ClassVar[int]
    DIS_APPEARANCE_FIELD_NUMBER: _ClassVar[int]
    world_position: _motion_pb2.WorldPositionComponent
    dynamics: _motion_pb2.DynamicsComponent
    health: _combat_pb2.HealthComponent
    resource_stores: _logistics_pb2.ResourceStoresComponent
    generic_aircraft: _aircraft_pb2.GenericAircraftComponent
    air_data: _environment_pb2.AirDataComponent
    emission: _emission_pb2.EmissionComponent
    sensor_contacts: _contacts_pb2.SensorContactsComponent
    transform: _motion_pb2.TransformComponent
    linked_entity: _identity_pb2.LinkedEntityComponent
    heat_user: _identity_pb2.HeatUserComponent
    unit_type: _identity_pb2.UnitTypeComponent
    spatial: _xr_pb2.SpatialComponent
    gaze: _biometrics_pb2.GazeComponent
    pupillometry_data: _biometrics_pb2.PupillometryDataComponent
    biometric_sensor: _biometrics_pb2.BiometricSensorComponent
    wearable_bio_sensor: _biometrics_pb2.WearableBioSensorComponent
    wheel: _ground_vehicle_pb2.WheelComponent
    ground_vehicle_control: _ground_vehicle_pb2.GroundVehicleControlComponent
    ground_vehicle_powertrain: _ground_vehicle_pb2.GroundVehiclePowertrainComponent
    ground_vehicle_lighting: _ground_vehicle_pb2.GroundVehicleLightingComponent
    ground_vehicle_suspension: _ground_vehicle_pb2.GroundVehicleSuspensionComponent
    aircraft_engine: _aircraft_pb2.AircraftEngineComponent
    aircraft_landing_gear: _aircraft_pb2.AircraftLandingGearComponent
    aircraft_lighting: _aircraft_pb2.AircraftLightingComponent
    aircraft_avionics: _avionics_pb2.AircraftAvionicsComponent
    aircraft_display_state: _avionics_pb2.AircraftDisplayStateComponent
    atc_data: _aircraft_pb2.ATCDataComponent
    radar: _contacts_pb2.RadarComponent
    fuel_system: _logistics_pb2.FuelSystemComponent
    fwa_data: _fixed_wing_pb2.FWADataComponent
    fwa_control_surfaces: _fixed_wing_pb2.FWAControlSurfacesComponent
    fwa_input: _fixed_wing_pb2.FWAInputComponent
    rotary_input: _rotary_wing_pb2.RotaryInputComponent
    rotary_wing_data: _rotary_wing_pb2.RotaryWingDataComponent
    uas_controls: _uas_pb2.UASControlsComponent
    uas_motor: _uas_pb2.UASMotorComponent
    uas_data_link: _uas_pb2.UASDataLinkComponent
    signature: _emission_pb2.SignatureComponent
    receiver_characteristics: _receivers_pb2.ReceiverCharacteristicsComponent
    receiver_environment: _receivers_pb2.ReceiverEnvironmentComponent
    rf_environment: _receivers_pb2.RfEnvironmentComponent
    iff: _iff_pb2.IffComponent
    passive_sonar_detection: _sonar_pb2.PassiveSonarDetectionComponent
    sonobuoy_data: _sonar_pb2.SonobuoyDataComponent
    cloud_data: _environment_pb2.CloudDataComponent
    combat_state: _combat_pb2.CombatStateComponent
    target_data: _combat_pb2.TargetDataComponent
    weapon_loadout: _combat_pb2.WeaponLoadoutComponent
    data_link: _communications_pb2.DataLinkComponent
    radio: _communications_pb2.RadioComponent
    capacity_data: _logistics_pb2.CapacityDataComponent
    stream: _media_pb2.StreamComponent
    articulation: _appearance_pb2.ArticulationComponent
    dis_appearance: _appearance_pb2.DisAppearanceComponent
    def __init__(self, world_position: _Optional[_Union[_motion_pb2.WorldPositionComponent, _Mapping]] = ..., dynamics: _Optional[_Union[_motion_pb2.DynamicsComponent, _Mapping]] = ..., health: _Optional[_Union[_combat_pb2.HealthComponent, _Mapping]] = ..., resource_stores: _Optional[_Union[_logistics_pb2.ResourceStoresComponent, _Mapping]] = ..., generic_aircraft: _Optional[_Union[_aircraft_pb2.GenericAircraftComponent, _Mapping]] = ..., air_data: _Optional[_Union[_environment_pb2.AirDataComponent, _Mapping]] = ..., emission: _Optional[_Union[_emission_pb2.EmissionComponent, _Mapping]] = ..., sensor_contacts: _Optional[_Union[_contacts_pb2.SensorContactsComponent, _Mapping]] = ..., transform: _Optional[_Union[_motion_pb2.TransformComponent, _Mapping]] = ..., linked_entity: _Optional[_Union[_identity_pb2.LinkedEntityComponent, _Mapping]] = ..., heat_user: _Optional[_Union[_identity_pb2.HeatUserComponent, _Mapping]] = ..., unit_type: _Optional[_Union[_identity_pb2.UnitTypeComponent, _Mapping]] = ..., spatial: _Optional[_Union[_xr_pb2.SpatialComponent, _Mapping]] = ..., gaze: _Optional[_Union[_biometrics_pb2.GazeComponent, _Mapping]] = ..., pupillometry_data: _Optional[_Union[_biometrics_pb2.PupillometryDataComponent, _Mapping]] = ..., biometric_sensor: _Optional[_Union[_biometrics_pb2.BiometricSensorComponent, _Mapping]] = ..., wearable_bio_sensor: _Optional[_Union[_biometrics_pb2.WearableBioSensorComponent, _Mapping]] = ..., wheel: _Optional[_Union[_ground_vehicle_pb2.WheelComponent, _Mapping]] = ..., ground_vehicle_control: _Optional[_Union[_ground_vehicle_pb2.GroundVehicleControlComponent, _Mapping]] = ..., ground_vehicle_powertrain: _Optional[_Union[_ground_vehicle_pb2.GroundVehiclePowertrainComponent, _Mapping]] = ..., ground_vehicle_lighting: _Optional[_Union[_ground_vehicle_pb2.GroundVehicleLightingComponent, _Mapping]] = ..., ground_vehicle_suspension: _Optional[_Union[_ground_vehicle_pb2.GroundVehicleSuspensionComponent, _Mapping]] = ..., aircraft_engine: _Optional[_Union[_aircraft_pb2.AircraftEngineComponent, _Mapping]] = ..., aircraft_landing_gear: _Optional[_Union[_aircraft_pb2.AircraftLandingGearComponent, _Mapping]] = ..., aircraft_lighting: _Optional[_Union[_aircraft_pb2.AircraftLightingComponent, _Mapping]] = ..., aircraft_avionics: _Optional[_Union[_avionics_pb2.AircraftAvionicsComponent, _Mapping]] = ..., aircraft_display_state: _Optional[_Union[_avionics_pb2.AircraftDisplayStateComponent, _Mapping]] = ..., atc_data: _Optional[_Union[_aircraft_pb2.ATCDataComponent, _Mapping]] = ..., radar: _Optional[_Union[_contacts_pb2.RadarComponent, _Mapping]] = ..., fuel_system: _Optional[_Union[_logistics_pb2.FuelSystemComponent, _Mapping]] = ..., fwa_data: _Optional[_Union[_fixed_wing_pb2.FWADataComponent, _Mapping]] = ..., fwa_control_surfaces: _Optional[_Union[_fixed_wing_pb2.FWAControlSurfacesComponent, _Mapping]] = ..., fwa_input: _Optional[_Union[_fixed_wing_pb2.FWAInputComponent, _Mapping]] = ..., rotary_input: _Optional[_Union[_rotary_wing_pb2.RotaryInputComponent, _Mapping]] = ..., rotary_wing_data: _Optional[_Union[_rotary_wing_pb2.RotaryWingDataComponent, _Mapping]] = ..., uas_controls: _Optional[_Union[_uas_pb2.UASControlsComponent, _Mapping]] = ..., uas_motor: _Optional[_Union[_uas_pb2.UASMotorComponent, _Mapping]] = ..., uas_data_link: _Optional[_Union[_uas_pb2.UASDataLinkComponent, _Mapping]] = ..., signature: _Optional[_Union[_emission_pb2.SignatureComponent, _Mapping]] = ..., receiver_characteristics: _Optional[_Union[_receivers_pb2.ReceiverCharacteristicsComponent, _Mapping]] = ..., receiver_environment: _Optional[_Union[_receivers_pb2.ReceiverEnvironmentComponent, _Mapping]] = ..., rf_environment: _Optional[_Union[_receivers_pb2.RfEnvironmentComponent, _Mapping]] = ..., iff: _Optional[_Union[_iff_pb2.IffComponent, _Mapping]] = ..., passive_sonar_detection: _Optional[_Union[_sonar_pb2.PassiveSonarDetectionComponent, _Mapping]] = ..., sonobuoy_data: _Optional[_Union[_sonar_pb2.SonobuoyDataComponent, _Mapping]] = ..., cloud_data: _Optional[_Union[_environment_pb2.CloudDataComponent, _Mapping]] = ..., combat_state: _Optional[_Union[_combat_pb2.CombatStateComponent, _Mapping]] = ..., target_data: _Optional[_Union[_combat_pb2.TargetDataComponent, _Mapping]] = ..., weapon_loadout: _Optional[_Union[_combat_pb2.WeaponLoadoutComponent, _Mapping]] = ..., data_link: _Optional[_Union[_communications_pb2.DataLinkComponent, _Mapping]] = ..., radio: _Optional[_Union[_communications_pb2.RadioComponent, _Mapping]] = ..., capacity_data: _Optional[_Union[_logistics_pb2.CapacityDataComponent, _Mapping]] = ..., stream: _Optional[_Union[_media_pb2.StreamComponent, _Mapping]] = ..., articulation: _Optional[_Union[_appearance_pb2.ArticulationComponent, _Mapping]] = ..., dis_appearance: _Optional[_Union[_appearance_pb2.DisAppearanceComponent, _Mapping]] = ...) -> None: ...

class EntityEvent(_message.Message):
    __slots__ = ("tracking_event", "entity_data_event")
    TRACKING_EVENT_FIELD_NUMBER: _ClassVar[int]
    ENTITY_DATA_EVENT_FIELD_NUMBER: _ClassVar[int]
    tracking_event: TrackingEvent
    entity_data_event: EntityDataEvent
    def __init__(self, tracking_event: _Optional[_Union[TrackingEvent, _Mapping]] = ..., entity_data_event: _Optional[_Union[EntityDataEvent, _Mapping]] = ...) -> None: ...

class TrackingEvent(_message.Message):
    __slots__ = ("entity_id", "event_type", "timestamp", "simulation_time_seconds")
    ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    EVENT_TYPE_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_TIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    entity_id: int
    event_type: _verbs_pb2.TrackingEventType
    timestamp: _common_pb2.Timestamp
    simulation_time_seconds: float
    def __init__(self, entity_id: _Optional[int] = ..., event_type: _Optional[_Union[_verbs_pb2.TrackingEventType, str]] = ..., timestamp: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., simulation_time_seconds: _Optional[float] = ...) -> None: ...

class EntityDataEvent(_message.Message):
    __slots__ = ("entity_id", "event_type", "timestamp", "simulation_time_seconds", "fired", "detonation", "hit", "state_changed", "target_tracking", "emission", "esm_contact", "jamming", "collision", "lased", "countermeasure", "bookmark", "button_press", "commands", "comms", "fault", "identification", "json_event_data", "multi_state_changed", "questionnaire", "reports", "threshold")
    ENTITY_ID_FIELD_NUMBER: _ClassVar[int]
    EVENT_TYPE_FIELD_NUMBER: _ClassVar[int]
    TIMESTAMP_FIELD_NUMBER: _ClassVar[int]
    SIMULATION_TIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    FIRED_FIELD_NUMBER: _ClassVar[int]
    DETONATION_FIELD_NUMBER: _ClassVar[int]
    HIT_FIELD_NUMBER: _ClassVar[int]
    STATE_CHANGED_FIELD_NUMBER: _ClassVar[int]
    TARGET_TRACKING_FIELD_NUMBER: _ClassVar[int]
    EMISSION_FIELD_NUMBER: _ClassVar[int]
    ESM_CONTACT_FIELD_NUMBER: _ClassVar[int]
    JAMMING_FIELD_NUMBER: _ClassVar[int]
    COLLISION_FIELD_NUMBER: _ClassVar[int]
    LASED_FIELD_NUMBER: _ClassVar[int]
    COUNTERMEASURE_FIELD_NUMBER: _ClassVar[int]
    BOOKMARK_FIELD_NUMBER: _ClassVar[int]
    BUTTON_PRESS_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    COMMS_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    IDENTIFICATION_FIELD_NUMBER: _ClassVar[int]
    JSON_EVENT_DATA_FIELD_NUMBER: _ClassVar[int]
    MULTI_STATE_CHANGED_FIELD_NUMBER: _ClassVar[int]
    QUESTIONNAIRE_FIELD_NUMBER: _ClassVar[int]
    REPORTS_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    entity_id: int
    event_type: _verbs_pb2.TrackingEventType
    timestamp: _common_pb2.Timestamp
    simulation_time_seconds: float
    fired: _weapon_events_pb2.FiredEvent
    detonation: _weapon_events_pb2.DetonationEvent
    hit: _weapon_events_pb2.HitEvent
    state_changed: _state_events_pb2.StateChangedEvent
    target_tracking: _sensor_events_pb2.TargetTrackingEvent
    emission: _sensor_events_pb2.EmissionEvent
    esm_contact: _sensor_events_pb2.EsmContactEvent
    jamming: _sensor_events_pb2.JammingEvent
    collision: _weapon_events_pb2.CollisionEvent
    lased: _weapon_events_pb2.LasedEvent
    countermeasure: _weapon_events_pb2.CountermeasureEvent
    bookmark: _training_events_pb2.BookmarkEvent
    button_press: _state_events_pb2.ButtonPressEvent
    commands: _command_events_pb2.CommandsEvent
    comms: _command_events_pb2.CommsEvent
    fault: _state_events_pb2.FaultEvent
    identification: _sensor_events_pb2.IdentificationEvent
    json_event_data: _state_events_pb2.JsonEventData
    multi_state_changed: _state_events_pb2.MultiStateChangedEvent
    questionnaire: _training_events_pb2.QuestionnaireEvent
    reports: _command_events_pb2.ReportsEvent
    threshold: _state_events_pb2.ThresholdEvent
    def __init__(self, entity_id: _Optional[int] = ..., event_type: _Optional[_Union[_verbs_pb2.TrackingEventType, str]] = ..., timestamp: _Optional[_Union[_common_pb2.Timestamp, _Mapping]] = ..., simulation_time_seconds: _Optional[float] = ..., fired: _Optional[_Union[_weapon_events_pb2.FiredEvent, _Mapping]] = ..., detonation: _Optional[_Union[_weapon_events_pb2.DetonationEvent, _Mapping]] = ..., hit: _Optional[_Union[_weapon_events_pb2.HitEvent, _Mapping]] = ..., state_changed: _Optional[_Union[_state_events_pb2.StateChangedEvent, _Mapping]] = ..., target_tracking: _Optional[_Union[_sensor_events_pb2.TargetTrackingEvent, _Mapping]] = ..., emission: _Optional[_Union[_sensor_events_pb2.EmissionEvent, _Mapping]] = ..., esm_contact: _Optional[_Union[_sensor_events_pb2.EsmContactEvent, _Mapping]] = ..., jamming: _Optional[_Union[_sensor_events_pb2.JammingEvent, _Mapping]] = ..., collision: _Optional[_Union[_weapon_events_pb2.CollisionEvent, _Mapping]] = ..., lased: _Optional[_Union[_weapon_events_pb2.LasedEvent, _Mapping]] = ..., countermeasure: _Optional[_Union[_weapon_events_pb2.CountermeasureEvent, _Mapping]] = ..., bookmark: _Optional[_Union[_training_events_pb2.BookmarkEvent, _Mapping]] = ..., button_press: _Optional[_Union[_state_events_pb2.ButtonPressEvent, _Mapping]] = ..., commands: _Optional[_Union[_command_events_pb2.CommandsEvent, _Mapping]] = ..., comms: _Optional[_Union[_command_events_pb2.CommsEvent, _Mapping]] = ..., fault: _Optional[_Union[_state_events_pb2.FaultEvent, _Mapping]] = ..., identification: _Optional[_Union[_sensor_events_pb2.IdentificationEvent, _Mapping]] = ..., json_event_data: _Optional[_Union[_state_events_pb2.JsonEventData, _Mapping]] = ..., multi_state_changed: _Optional[_Union[_state_events_pb2.MultiStateChangedEvent, _Mapping]] = ..., questionnaire: _Optional[_Union[_training_events_pb2.QuestionnaireEvent, _Mapping]] = ..., reports: _Optional[_Union[_command_events_pb2.ReportsEvent, _Mapping]] = ..., threshold: _Optional[_Union[_state_events_pb2.ThresholdEvent, _Mapping]] = ...) -> None: ...
