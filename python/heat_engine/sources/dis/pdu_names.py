"""What the types of PDU are called, in SISO-REF-010."""

_FIRST_PRIVATE_TYPE = 129
_NAMES = (
    "Other, Entity State, Fire, Detonation, Collision, Service Request, Resupply Offer, Resupply Received, "
    "Resupply Cancel, Repair Complete, Repair Response, Create Entity, Remove Entity, Start/Resume, Stop/Freeze, "
    "Acknowledge, Action Request, Action Response, Data Query, Set Data, Data, Event Report, Comment, "
    "Electromagnetic Emission, Designator, Transmitter, Signal, Receiver, IFF, Underwater Acoustic, "
    "Supplemental Emission/Entity State, Intercom Signal, Intercom Control, Aggregate State, IsGroupOf, "
    "Transfer Ownership, IsPartOf, Minefield State, Minefield Query, Minefield Data, Minefield Response NACK, "
    "Environmental Process, Gridded Data, Point Object State, Linear Object State, Areal Object State, TSPI, "
    "Appearance, Articulated Parts, LE Fire, LE Detonation, Create Entity-R, Remove Entity-R, Start/Resume-R, "
    "Stop/Freeze-R, Acknowledge-R, Action Request-R, Action Response-R, Data Query-R, Set Data-R, Data-R, "
    "Event Report-R, Comment-R, Record-R, Set Record-R, Record Query-R, Collision-Elastic, Entity State Update, "
    "Directed Energy Fire, Entity Damage Status, Information Operations Action, Information Operations Report, "
    "Attribute"
)
_NAME_OF_TYPE = dict(enumerate(_NAMES.split(", ")))


def pdus_of_type(pdu_type: int) -> str:
    """What PDUs of a type are called, such as "Point Object State PDUs"."""
    if pdu_type in _NAME_OF_TYPE:
        return f"{_NAME_OF_TYPE[pdu_type]} PDUs"
    return f"PDUs of {'private' if pdu_type >= _FIRST_PRIVATE_TYPE else 'unknown'} type {pdu_type}"
