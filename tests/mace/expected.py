"""What a complete capture of MACE holds."""

from tests.support import components

VERBS = {
    *("FIRED", "DETONATION", "HIT", "COLLISION", "LASED", "STATE_CHANGED", "TARGETLOCKED", "TARGETRELEASED", "JAMMED"),
    *("RADAR_EMISSION_STARTED", "RADAR_EMISSION_STOPPED", "ESM_CONTACT_DETECTED", "ESM_CONTACT_LOST"),
}
COMPONENTS = {
    *("heat_user", "world_position", "dynamics", "health", "air_data", "generic_aircraft", "fwa_data", "emission"),
    *("fwa_control_surfaces", "sensor_contacts", "receiver_characteristics", "receiver_environment", "signature"),
    *("combat_state", "iff", "data_link", "unit_type", "resource_stores", "aircraft_lighting", "linked_entity"),
    *("ground_vehicle_lighting", "radio", "cloud_data", "target_data"),
}
USER = "0f8fad5b-d9cb-469f-a165-70867728950e"


def component_names(frames):
    return {name for frame in frames for state in frame.entities for name in components(state.entity)}
