"""The public API as a whole."""

import dataclasses
import inspect
import typing

import heat_engine

PUBLIC = [getattr(heat_engine, name) for name in heat_engine.__all__]


def classes_in(hint):
    if inspect.isclass(hint) and hint.__module__.startswith("heat_engine."):
        yield hint
    for inner in typing.get_args(hint):
        yield from classes_in(inner)


def test_what_a_function_returns_can_be_named_and_so_can_its_fields():
    waiting = [typing.get_type_hints(function)["return"] for function in filter(inspect.isfunction, PUBLIC)]
    waiting += [heat_engine.Summary, heat_engine.Engagement, heat_engine.Occurrence]
    found = set()
    while waiting:
        for kind in set(classes_in(waiting.pop())) - found:
            found.add(kind)
            waiting += typing.get_type_hints(kind).values() if dataclasses.is_dataclass(kind) else ()
    assert heat_engine.Note in found and [kind for kind in found if kind not in PUBLIC] == []
