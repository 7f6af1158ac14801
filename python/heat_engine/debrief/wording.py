"""An occurrence in a few words, for Tacview and the report."""

from heat_engine.recording import Occurrence, Party

_PHRASES = {
    "FIRED": ("fired", "at"),
    "HIT": ("was hit", "from"),
    "COLLISION": ("collided", "with"),
    "LASED": ("lased", ""),
    "STATE_CHANGED": ("", ""),
    "TARGETLOCKED": ("locked", ""),
    "TARGETRELEASED": ("released its lock", "on"),
    "RADAR_EMISSION_STARTED": ("began to radiate", "at"),
    "RADAR_EMISSION_STOPPED": ("stopped radiating", "at"),
    "ESM_CONTACT_DETECTED": ("heard", ""),
    "ESM_CONTACT_LOST": ("stopped hearing", ""),
    "JAMMED": ("was jammed", "by"),
    "JAMMING_ENDED": ("came free of jamming", "by"),
    "COUNTERMEASURE_DEPLOYED": ("released a countermeasure", "against"),
    "DETONATION": ("detonated", "at"),
}
_DETAIL_FIELDS = (
    "weapon_name",
    "munition_name",
    "countermeasure_name",
    "emitter_name",
    "jammer_name",
    "label",
    "description",
    "name",
    "state",
)


def name_of(party: Party) -> str:
    return party.name or f"entity {party.id}"


def sentence(event: Occurrence) -> str:
    """Such as "Viper 1 fired at Bandit 2: AIM-120"."""
    phrase, link = _PHRASES.get(event.verb, (event.verb.lower().replace("_", " "), ""))
    subject, other = event.entity, event.other
    if event.verb == "DETONATION":
        # The event's entity is the shooter or the munition, as the source chooses.
        shooter, other = event.parties.get("firing_entity_id", subject), event.parties.get("target_entity_id")
        if shooter and shooter != event.parties.get("munition_entity_id"):
            subject, phrase = None, f"{name_of(shooter)}'s shot detonated"
    if event.verb == "HIT":
        link, other = "by", event.parties.get("firing_entity_id")
    if event.verb == "BOOKMARKED":
        phrase = ""
    words = [subject and name_of(subject), phrase, other and link, other and name_of(other)]
    details = (getattr(event.payload, name, None) for name in _DETAIL_FIELDS)
    detail = ", ".join(dict.fromkeys(text for text in details if text and isinstance(text, str)))
    return ": ".join(filter(None, [" ".join(word for word in words if word), detail])) or event.verb.lower()
