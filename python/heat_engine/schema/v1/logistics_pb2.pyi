# Written by scripts/generate_schema.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
from . import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ResourceType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESOURCE_TYPE_UNSPECIFIED: _ClassVar[ResourceType]
    RESOURCE_TYPE_FUEL: _ClassVar[ResourceType]
    RESOURCE_TYPE_AMMUNITION: _ClassVar[ResourceType]
    RESOURCE_TYPE_MUNITION: _ClassVar[ResourceType]
    RESOURCE_TYPE_COUNTERMEASURE: _ClassVar[ResourceType]
    RESOURCE_TYPE_BATTERY: _ClassVar[ResourceType]
    RESOURCE_TYPE_OIL: _ClassVar[ResourceType]
    RESOURCE_TYPE_HYDRAULIC_FLUID: _ClassVar[ResourceType]
    RESOURCE_TYPE_OXYGEN: _ClassVar[ResourceType]
    RESOURCE_TYPE_WATER: _ClassVar[ResourceType]
    RESOURCE_TYPE_SONOBUOY: _ClassVar[ResourceType]
    RESOURCE_TYPE_CARGO: _ClassVar[ResourceType]
    RESOURCE_TYPE_PERSONNEL: _ClassVar[ResourceType]
    RESOURCE_TYPE_OTHER: _ClassVar[ResourceType]

class ResourceUnit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESOURCE_UNIT_UNSPECIFIED: _ClassVar[ResourceUnit]
    RESOURCE_UNIT_COUNT: _ClassVar[ResourceUnit]
    RESOURCE_UNIT_CUBIC_METERS: _ClassVar[ResourceUnit]
    RESOURCE_UNIT_KILOGRAMS: _ClassVar[ResourceUnit]
    RESOURCE_UNIT_JOULES: _ClassVar[ResourceUnit]
    RESOURCE_UNIT_FRACTION: _ClassVar[ResourceUnit]

class StoreLocation(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STORE_LOCATION_UNSPECIFIED: _ClassVar[StoreLocation]
    STORE_LOCATION_INTERNAL: _ClassVar[StoreLocation]
    STORE_LOCATION_EXTERNAL: _ClassVar[StoreLocation]
    STORE_LOCATION_CENTER: _ClassVar[StoreLocation]
    STORE_LOCATION_LEFT_MAIN: _ClassVar[StoreLocation]
    STORE_LOCATION_RIGHT_MAIN: _ClassVar[StoreLocation]
    STORE_LOCATION_LEFT_AUX: _ClassVar[StoreLocation]
    STORE_LOCATION_RIGHT_AUX: _ClassVar[StoreLocation]
    STORE_LOCATION_LEFT_TIP: _ClassVar[StoreLocation]
    STORE_LOCATION_RIGHT_TIP: _ClassVar[StoreLocation]
    STORE_LOCATION_CONFORMAL: _ClassVar[StoreLocation]
    STORE_LOCATION_TURRET: _ClassVar[StoreLocation]
    STORE_LOCATION_OTHER: _ClassVar[StoreLocation]

class CrossfeedState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CROSSFEED_STATE_UNSPECIFIED: _ClassVar[CrossfeedState]
    CROSSFEED_STATE_CLOSED: _ClassVar[CrossfeedState]
    CROSSFEED_STATE_OPEN: _ClassVar[CrossfeedState]
    CROSSFEED_STATE_LEFT_TO_RIGHT: _ClassVar[CrossfeedState]
    CROSSFEED_STATE_RIGHT_TO_LEFT: _ClassVar[CrossfeedState]

class RefuelState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REFUEL_STATE_UNSPECIFIED: _ClassVar[RefuelState]
    REFUEL_STATE_IDLE: _ClassVar[RefuelState]
    REFUEL_STATE_READY: _ClassVar[RefuelState]
    REFUEL_STATE_CONNECTED: _ClassVar[RefuelState]
    REFUEL_STATE_RECEIVING: _ClassVar[RefuelState]
    REFUEL_STATE_DISPENSING: _ClassVar[RefuelState]
RESOURCE_TYPE_UNSPECIFIED: ResourceType
RESOURCE_TYPE_FUEL: ResourceType
RESOURCE_TYPE_AMMUNITION: ResourceType
RESOURCE_TYPE_MUNITION: ResourceType
RESOURCE_TYPE_COUNTERMEASURE: ResourceType
RESOURCE_TYPE_BATTERY: ResourceType
RESOURCE_TYPE_OIL: ResourceType
RESOURCE_TYPE_HYDRAULIC_FLUID: ResourceType
RESOURCE_TYPE_OXYGEN: ResourceType
RESOURCE_TYPE_WATER: ResourceType
RESOURCE_TYPE_SONOBUOY: ResourceType
RESOURCE_TYPE_CARGO: ResourceType
RESOURCE_TYPE_PERSONNEL: ResourceType
RESOURCE_TYPE_OTHER: ResourceType
RESOURCE_UNIT_UNSPECIFIED: ResourceUnit
RESOURCE_UNIT_COUNT: ResourceUnit
RESOURCE_UNIT_CUBIC_METERS: ResourceUnit
RESOURCE_UNIT_KILOGRAMS: ResourceUnit
RESOURCE_UNIT_JOULES: ResourceUnit
RESOURCE_UNIT_FRACTION: ResourceUnit
STORE_LOCATION_UNSPECIFIED: StoreLocation
STORE_LOCATION_INTERNAL: StoreLocation
STORE_LOCATION_EXTERNAL: StoreLocation
STORE_LOCATION_CENTER: StoreLocation
STORE_LOCATION_LEFT_MAIN: StoreLocation
STORE_LOCATION_RIGHT_MAIN: StoreLocation
STORE_LOCATION_LEFT_AUX: StoreLocation
STORE_LOCATION_RIGHT_AUX: StoreLocation
STORE_LOCATION_LEFT_TIP: StoreLocation
STORE_LOCATION_RIGHT_TIP: StoreLocation
STORE_LOCATION_CONFORMAL: StoreLocation
STORE_LOCATION_TURRET: StoreLocation
STORE_LOCATION_OTHER: StoreLocation
CROSSFEED_STATE_UNSPECIFIED: CrossfeedState
CROSSFEED_STATE_CLOSED: CrossfeedState
CROSSFEED_STATE_OPEN: CrossfeedState
CROSSFEED_STATE_LEFT_TO_RIGHT: CrossfeedState
CROSSFEED_STATE_RIGHT_TO_LEFT: CrossfeedState
REFUEL_STATE_UNSPECIFIED: RefuelState
REFUEL_STATE_IDLE: RefuelState
REFUEL_STATE_READY: RefuelState
REFUEL_STATE_CONNECTED: RefuelState
REFUEL_STATE_RECEIVING: RefuelState
REFUEL_STATE_DISPENSING: RefuelState

class ResourceStoresComponent(_message.Message):
    __slots__ = ("stores", "total_fuel_volume", "total_fuel_volume_capacity", "total_fuel_mass", "fuel_density")
    STORES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FUEL_VOLUME_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FUEL_VOLUME_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FUEL_MASS_FIELD_NUMBER: _ClassVar[int]
    FUEL_DENSITY_FIELD_NUMBER: _ClassVar[int]
    stores: _containers.RepeatedCompositeFieldContainer[ResourceStoreEntry]
    total_fuel_volume: float
    total_fuel_volume_capacity: float
    total_fuel_mass: float
    fuel_density: float
    def __init__(self, stores: _Optional[_Iterable[_Union[ResourceStoreEntry, _Mapping]]] = ..., total_fuel_volume: _Optional[float] = ..., total_fuel_volume_capacity: _Optional[float] = ..., total_fuel_mass: _Optional[float] = ..., fuel_density: _Optional[float] = ...) -> None: ...

class ResourceStoreEntry(_message.Message):
    __slots__ = ("store_id", "name", "resource_type", "location", "resource_unit", "count", "count_capacity", "volume", "volume_capacity", "mass", "mass_capacity", "energy", "energy_capacity", "fill_level")
    STORE_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_TYPE_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_UNIT_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    COUNT_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    VOLUME_FIELD_NUMBER: _ClassVar[int]
    VOLUME_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    MASS_FIELD_NUMBER: _ClassVar[int]
    MASS_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    ENERGY_FIELD_NUMBER: _ClassVar[int]
    ENERGY_CAPACITY_FIELD_NUMBER: _ClassVar[int]
    FILL_LEVEL_FIELD_NUMBER: _ClassVar[int]
    store_id: int
    name: str
    resource_type: ResourceType
    location: StoreLocation
    resource_unit: ResourceUnit
    count: int
    count_capacity: int
    volume: float
    volume_capacity: float
    mass: float
    mass_capacity: float
    energy: float
    energy_capacity: float
    fill_level: float
    def __init__(self, store_id: _Optional[int] = ..., name: _Optional[str] = ..., resource_type: _Optional[_Union[ResourceType, str]] = ..., location: _Optional[_Union[StoreLocation, str]] = ..., resource_unit: _Optional[_Union[ResourceUnit, str]] = ..., count: _Optional[int] = ..., count_capacity: _Optional[int] = ..., volume: _Optional[float] = ..., volume_capacity: _Optional[float] = ..., mass: _Optional[float] = ..., mass_capacity: _Optional[float] = ..., energy: _Optional[float] = ..., energy_capacity: _Optional[float] = ..., fill_level: _Optional[float] = ...) -> None: ...

class CapacityDataComponent(_message.Message):
    __slots__ = ("name", "resource_type", "resource_unit", "quantity", "capacity")
    NAME_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_TYPE_FIELD_NUMBER: _ClassVar[int]
    RESOURCE_UNIT_FIELD_NUMBER: _ClassVar[int]
    QUANTITY_FIELD_NUMBER: _ClassVar[int]
    CAPACITY_FIELD_NUMBER: _ClassVar[int]
    name: str
    resource_type: ResourceType
    resource_unit: ResourceUnit
    quantity: float
    capacity: float
    def __init__(self, name: _Optional[str] = ..., resource_type: _Optional[_Union[ResourceType, str]] = ..., resource_unit: _Optional[_Union[ResourceUnit, str]] = ..., quantity: _Optional[float] = ..., capacity: _Optional[float] = ...) -> None: ...

class FuelSystemComponent(_message.Message):
    __slots__ = ("dump_active", "crossfeed_state", "transfer_rate", "refuel_state", "selected_source_store_id", "transfer_paths", "dump_available", "dump_rate", "refuel_rate")
    DUMP_ACTIVE_FIELD_NUMBER: _ClassVar[int]
    CROSSFEED_STATE_FIELD_NUMBER: _ClassVar[int]
    TRANSFER_RATE_FIELD_NUMBER: _ClassVar[int]
    REFUEL_STATE_FIELD_NUMBER: _ClassVar[int]
    SELECTED_SOURCE_STORE_ID_FIELD_NUMBER: _ClassVar[int]
    TRANSFER_PATHS_FIELD_NUMBER: _ClassVar[int]
    DUMP_AVAILABLE_FIELD_NUMBER: _ClassVar[int]
    DUMP_RATE_FIELD_NUMBER: _ClassVar[int]
    REFUEL_RATE_FIELD_NUMBER: _ClassVar[int]
    dump_active: bool
    crossfeed_state: CrossfeedState
    transfer_rate: float
    refuel_state: RefuelState
    selected_source_store_id: int
    transfer_paths: _containers.RepeatedCompositeFieldContainer[FuelTransferPath]
    dump_available: bool
    dump_rate: float
    refuel_rate: float
    def __init__(self, dump_active: _Optional[bool] = ..., crossfeed_state: _Optional[_Union[CrossfeedState, str]] = ..., transfer_rate: _Optional[float] = ..., refuel_state: _Optional[_Union[RefuelState, str]] = ..., selected_source_store_id: _Optional[int] = ..., transfer_paths: _Optional[_Iterable[_Union[FuelTransferPath, _Mapping]]] = ..., dump_available: _Optional[bool] = ..., dump_rate: _Optional[float] = ..., refuel_rate: _Optional[float] = ...) -> None: ...

class FuelTransferPath(_message.Message):
    __slots__ = ("source_store_id", "destination_store_id", "active", "transfer_rate")
    SOURCE_STORE_ID_FIELD_NUMBER: _ClassVar[int]
    DESTINATION_STORE_ID_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    TRANSFER_RATE_FIELD_NUMBER: _ClassVar[int]
    source_store_id: int
    destination_store_id: int
    active: bool
    transfer_rate: float
    def __init__(self, source_store_id: _Optional[int] = ..., destination_store_id: _Optional[int] = ..., active: _Optional[bool] = ..., transfer_rate: _Optional[float] = ...) -> None: ...
