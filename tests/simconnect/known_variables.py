"""What the stand-in knows: each variable with the unit that tests set it in, written apart from the product's table."""

import math

# Each unit's dimension, and its size within that dimension.
UNITS = {
    **dict.fromkeys(["", "bool", "enum", "number", "position", "mach", "percent over 100"], ("plain", 1)),
    "percent": ("plain", 0.01),
    "bco16": ("code", 1),
    "gforce": ("acceleration", 32.174),
    "feet per second squared": ("acceleration", 1),
    "degrees": ("angle", 1),
    "radians": ("angle", 180 / math.pi),
    "feet": ("length", 1),
    "meters": ("length", 1 / 0.3048),
    "knots": ("speed", 1852 / 3600 / 0.3048),
    "feet per second": ("speed", 1),
    "feet per minute": ("speed", 1 / 60),
    "celsius": ("temperature", 1),
    "inhg": ("pressure", 33.86389),
    "millibars": ("pressure", 1),
    "gallons": ("volume", 1),
    "pounds": ("weight", 1),
    "foot pounds": ("torque", 1),
}

_TANKS = "LEFT MAIN,RIGHT MAIN,CENTER,CENTER2,CENTER3,LEFT AUX,RIGHT AUX,LEFT TIP,RIGHT TIP,EXTERNAL1,EXTERNAL2"


def _by_name(names_by_unit):
    """A name that ends in a colon needs an index."""
    return {name.strip(): unit for unit, names in names_by_unit.items() for name in names.split(",")}


SHARED = _by_name(
    {
        "text": "TITLE, CATEGORY, ATC ID, ATC AIRLINE, ATC FLIGHT NUMBER, ATC TYPE, ATC MODEL",
        "bool": """SIM ON GROUND, AMBIENT IN CLOUD, GENERAL ENG COMBUSTION:, TURB ENG AFTERBURNER:,
            GEAR HANDLE POSITION, BRAKE PARKING POSITION, BRAKE PARKING INDICATOR, STALL WARNING, OVERSPEED WARNING,
            AUTOPILOT MASTER, AUTOPILOT FLIGHT DIRECTOR ACTIVE, AUTOPILOT THROTTLE ARM, AUTOTHROTTLE ACTIVE,
            AUTOPILOT HEADING LOCK, AUTOPILOT ALTITUDE LOCK, AUTOPILOT AIRSPEED HOLD, AUTOPILOT MACH HOLD,
            AUTOPILOT VERTICAL HOLD, AUTOPILOT NAV1 LOCK, AUTOPILOT APPROACH HOLD, AUTOPILOT GLIDESLOPE HOLD,
            AUTOPILOT BACKCOURSE HOLD, AUTOPILOT ATTITUDE HOLD, FUEL DUMP SWITCH, IS SLEW ACTIVE,
            CIRCUIT AVIONICS ON""",
        "enum": """ENGINE TYPE, PARTIAL PANEL ATTITUDE, PARTIAL PANEL AIRSPEED, PARTIAL PANEL ALTIMETER,
            PARTIAL PANEL HEADING, PARTIAL PANEL VERTICAL VELOCITY, PARTIAL PANEL AVIONICS, PARTIAL PANEL ELECTRICAL,
            PARTIAL PANEL NAV, PARTIAL PANEL COMM, PARTIAL PANEL TRANSPONDER, PARTIAL PANEL ENGINE,
            PARTIAL PANEL FUEL INDICATOR""",
        "number": "NUMBER OF ENGINES, FLAPS HANDLE INDEX, AUTOPILOT MACH HOLD VAR, SIMULATION RATE",
        "position": """AILERON POSITION, ELEVATOR POSITION, RUDDER POSITION, YOKE X POSITION, YOKE Y POSITION,
            RUDDER PEDAL POSITION""",
        "mach": "AIRSPEED MACH",
        "percent": "GENERAL ENG THROTTLE LEVER POSITION:, TURB ENG REVERSE NOZZLE PERCENT:, ENG TORQUE PERCENT:",
        "percent over 100": """GEAR CENTER POSITION, GEAR LEFT POSITION, GEAR RIGHT POSITION,
            AILERON LEFT DEFLECTION PCT, ELEVATOR DEFLECTION PCT, RUDDER DEFLECTION PCT, ELEVATOR TRIM PCT,
            AILERON TRIM PCT, RUDDER TRIM PCT, FLAPS HANDLE PERCENT, TRAILING EDGE FLAPS LEFT PERCENT,
            TRAILING EDGE FLAPS RIGHT PERCENT, SPOILERS HANDLE POSITION, SPOILERS LEFT POSITION,
            SPOILERS RIGHT POSITION, ROTOR LATERAL TRIM PCT, COLLECTIVE POSITION""",
        "bco16": "TRANSPONDER CODE:",
        "gforce": "G FORCE",
        "feet per second squared": "ACCELERATION WORLD X, ACCELERATION WORLD Y, ACCELERATION WORLD Z",
        "degrees": """PLANE LATITUDE, PLANE LONGITUDE, PLANE HEADING DEGREES TRUE, PLANE PITCH DEGREES,
            PLANE BANK DEGREES, AMBIENT WIND DIRECTION, AUTOPILOT HEADING LOCK DIR, AILERON LEFT DEFLECTION,
            AILERON RIGHT DEFLECTION, ELEVATOR DEFLECTION, RUDDER DEFLECTION, ELEVATOR TRIM POSITION""",
        "feet": "PLANE ALTITUDE, INDICATED ALTITUDE, RADIO HEIGHT, PLANE ALT ABOVE GROUND, AUTOPILOT ALTITUDE LOCK VAR",
        "meters": "AMBIENT VISIBILITY",
        "knots": """GROUND VELOCITY, AMBIENT WIND VELOCITY, AIRSPEED INDICATED, AIRSPEED TRUE,
            AUTOPILOT AIRSPEED HOLD VAR""",
        "feet per second": "VELOCITY WORLD X, VELOCITY WORLD Y, VELOCITY WORLD Z, VERTICAL SPEED",
        "feet per minute": "AUTOPILOT VERTICAL HOLD VAR",
        "celsius": "AMBIENT TEMPERATURE",
        "inhg": "AMBIENT PRESSURE",
        "millibars": "SEA LEVEL PRESSURE",
        "gallons": ",".join(
            f"FUEL {tank} {what}"
            for tank in ["TOTAL", *(f"TANK {name}" for name in _TANKS.split(","))]
            for what in ("QUANTITY", "CAPACITY")
        ),
        "pounds": "TURB ENG JET THRUST:, PROP THRUST:, FUEL TOTAL QUANTITY WEIGHT, FUEL WEIGHT PER GALLON",
        "foot pounds": "ENG TORQUE:",
    }
)

MSFS = SHARED | _by_name(
    {
        "bool": "NEW FUEL SYSTEM, GENERAL ENG REVERSE THRUST ENGAGED:",
        "enum": "CAMERA STATE, FUEL CROSS FEED:",
        "percent over 100": "ROTOR RPM PCT:, ROTOR LONGITUDINAL TRIM PCT",
        "gallons": "FUELSYSTEM TANK QUANTITY:, FUELSYSTEM TANK CAPACITY:",
    }
)

# Only weapon names that Prepar3D's own samples use.
PREPAR3D = SHARED | _by_name(
    {
        "text": "WEAPON SYSTEM STATION OBJECT TYPE:",
        "bool": "WEAPON SYSTEM ARMED, WEAPON SYSTEM STATION SELECTED:",
        "enum": "FUEL CROSS FEED",
        "number": """STATION COUNT, WEAPON SYSTEM STATION OBJECT COUNT:, COUNTERMEASURE SYSTEM STATION OBJECT COUNT:,
            FCS TARGETED OBJECT ID""",
        "percent over 100": "ROTOR RPM PCT",
    }
)

# Names that a real Prepar3D may or may not know.
UNVERIFIED = _by_name(
    {
        "text": "WEAPON TYPE",
        "bool": "GUN SYSTEM TRIGGER ENGAGED",
        "number": "WEAPON SYSTEM STATION OBJECT ID:, GUN SYSTEM STATION OBJECT COUNT:",
        "percent over 100": "ROTOR LONGITUDINAL TRIM PCT",
    }
)
