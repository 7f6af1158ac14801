"""The values of the live debug view."""

import math

from heat_engine.sources.simconnect import aircraft
from heat_engine.sources.simconnect.samples import Sample

_SHOWN = (
    ("latitude", "position", "latitude", "{:.5f} deg"),
    ("longitude", "position", "longitude", "{:.5f} deg"),
    ("altitude", "position", "altitude", "{:,.0f} ft"),
    ("heading", "position", "heading", "{:.0f} deg"),
    ("ground speed", "dynamics", "ground_speed", "{:.0f} kn"),
    ("on ground", "aircraft", "on_ground", None),
    ("simulation rate", "context", "simulation_rate", "{:g}"),
    ("camera state", "context", "camera", "{:g}"),
)
_PROPULSION_CONTROL = (("throttle_lever", "{:.0f} %"), ("reverse_thrust", "{:.0f} %"), ("afterburner", None))


def shown_values(sample: Sample) -> dict[str, str]:
    """The values for the live debug view. In the simulator's own units, to compare with the cockpit."""
    values = {"aircraft": aircraft.entity_name(sample), "category": sample.text("context", "category")}
    values |= {label: _text(sample.number(group, column), style) for label, group, column, style in _SHOWN}
    for row in range(aircraft.engine_count(sample)):
        values[f"engine {row + 1}"] = ", ".join(
            f"{column.replace('_', ' ')} {_text(sample.number('propulsion_control', column, row), style)}"
            for column, style in _PROPULSION_CONTROL
        )
    return values


def _text(number: float, style: str | None) -> str:
    """A number in a style, or as yes or no if it has none."""
    if math.isnan(number):
        return "unknown"
    return style.format(number) if style else "yes" if number else "no"
