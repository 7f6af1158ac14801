"""The lists that a subject has, as tables whose columns are written as a binding table would name them."""

from collections import defaultdict
from typing import TypeAlias

from heat_engine.sources.mace.survey.observations import PLACE_IN_LIST, Subject, Value

Element: TypeAlias = dict[str, Value]


def list_and_member(path: str) -> tuple[str, str]:
    """Splits `Devices[0].Modes[1].Name` into `Devices[].Modes[]` and `Name`."""
    element, member = _split(path)
    return PLACE_IN_LIST.sub("[]", element), member


def lists_of(subject: Subject) -> dict[str, list[Element]]:
    """By the path of a table's line, its elements at the end. Each also has `#`, and under `^.` what is further out."""
    own: defaultdict[str, Element] = defaultdict(dict)
    for path, value in subject.last.items():
        element, member = _split(path)
        if element:
            own[element][member] = value

    def whole(element: str) -> Element:
        place = [*PLACE_IN_LIST.finditer(element)][-1]
        outer = _split(element[: place.start()])[0]
        further = {f"^.{member}": value for member, value in whole(outer).items()} if outer else {}
        return {**own.get(element, {}), "#": int(place[1]) + 1, **further}

    lists = defaultdict(list)
    for element in own:
        lists[PLACE_IN_LIST.sub("[]", element)].append(whole(element))
    return lists


def _split(path: str) -> tuple[str, str]:
    end = max((place.end() for place in PLACE_IN_LIST.finditer(path)), default=0)
    return path[:end], path[end:].lstrip(".") or "this"
