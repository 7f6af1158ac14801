"""Tacview's words for things, and its way of writing them (ACMI 2.2)."""

import re

_COLORS = {"FRIENDLY": "Blue", "HOSTILE": "Red", "NEUTRAL": "Green"}
_KIND_TAGS = {
    "LIFE_FORM": "Ground+Light+Human+Infantry",
    "CULTURAL_FEATURE": "Ground+Static+Building",
    "SUPPLY": "Misc+Container",
    "EXPENDABLE": "Misc+Decoy",
    "SENSOR_EMITTER": "Sensor",
    "RADIO": "Sensor",
    "ENVIRONMENTAL": "Misc",
}
_DOMAIN_TAGS = {
    "LAND": "Ground+Vehicle",
    "AIR": "Air+FixedWing",
    "SURFACE": "Sea+Watercraft",
    "SUBSURFACE": "Sea+Watercraft+Submarine",
    "SPACE": "Air",
}
# DIS categories.
_LAND_TAGS = {1: "Ground+Heavy+Armor+Vehicle+Tank", 2: "Ground+Armor+Vehicle"}
_HELICOPTERS = range(20, 26)
_BALLISTIC_MUNITION = 2

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def escaped(text: str) -> str:
    # The format has no escape for a backslash or a bar, and a line break would need one before it.
    text = text if text.isprintable() else _CONTROLS.sub(" ", text)
    return text.replace("\\", "/").replace("|", "¦").replace(",", "\\,")


def type_tags(kind: str | None, domain: str | None, airframe: str | None, dis_category: int | None) -> str:
    if kind == "MUNITION":
        if domain == "SUBSURFACE":
            return "Weapon+Torpedo"
        return "Weapon+Projectile" if dis_category == _BALLISTIC_MUNITION else "Weapon+Missile"
    if kind in _KIND_TAGS:
        return _KIND_TAGS[kind]
    if airframe in ("ROTARY_WING", "TILT_ROTOR") or (not airframe and domain == "AIR" and dis_category in _HELICOPTERS):
        return "Air+Rotorcraft"
    if airframe == "FIXED_WING":
        return _DOMAIN_TAGS["AIR"]
    if domain == "LAND" and dis_category in _LAND_TAGS:
        return _LAND_TAGS[dis_category]
    return _DOMAIN_TAGS.get(domain or "", "Misc")


def side_properties(side: str | None) -> dict[str, str]:
    if side in (None, "UNSPECIFIED"):
        return {}
    return {"Coalition": str(side).capitalize(), "Color": _COLORS.get(side or "", "Yellow")}
