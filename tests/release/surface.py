"""Everything that a user's program can rely on, as one statement a line.

A statement has a subject, a tab and a fact. `python -m tests.release.surface` pins them, for a release.
"""

import dataclasses
import enum
import inspect
import tempfile
from pathlib import Path

import pytest
import typer

import heat_engine
from heat_engine import engine, schema
from heat_engine.cli.app import app

REQUIRES = "requires "
"""Begins a fact that is a demand on the user's program. A later release may drop one, and may not add one."""

_PROTOCOL_METHODS = {"__call__", "__bytes__", "__len__", "__iter__", "__enter__", "__exit__"}


def python_statements():
    for name in heat_engine.__all__:
        yield from _of_object(name, getattr(heat_engine, name))
    for name in engine.__all__:
        if name.endswith("Error"):
            yield from _of_object(f"engine.{name}", getattr(engine, name))
    yield from (("schema", f"has {name}") for name in schema.__all__ if not name.isupper())


def _of_object(subject, thing):
    yield subject, "exists"
    if inspect.isclass(thing):
        yield from _of_class(subject, thing)
    elif inspect.isfunction(thing):
        yield from _of_arguments(subject, thing)


def _of_class(subject, kind):
    if issubclass(kind, enum.Enum):
        yield from ((subject, f"has {member.name} = {member.value!r}") for member in kind)
        return
    if issubclass(kind, Exception):
        yield from ((subject, f"is caught as {base.__name__}") for base in kind.__mro__[1:-2])
        return
    if kind is heat_engine.Settings:
        yield from _of_arguments("Settings.load", kind.load)
        return
    if inspect.isfunction(kind.__init__) or hasattr(kind, "_fields"):
        yield from _of_arguments(subject, kind)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("heat_engine")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted(name for name in names if not name.startswith("_") or name in _PROTOCOL_METHODS):
        yield subject, f"has {name}"
        if inspect.isfunction(member := getattr(kind, name, None)):
            yield from _of_arguments(f"{subject}.{name}", member)
    yield from ((subject, f"{REQUIRES}a method {name}") for name in sorted(getattr(kind, "__abstractmethods__", ())))


def _of_arguments(subject, function):
    yield subject, "can be called"
    arguments = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, argument in enumerate(arguments):
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            yield subject, f"takes more, {argument.kind.description}"
            continue
        if argument.name.startswith("_"):
            continue
        yield subject, f"takes {argument.name}"
        if argument.kind is not argument.KEYWORD_ONLY:
            yield subject, f"takes {argument.name} at {position}"
        if argument.default is argument.empty:
            yield subject, REQUIRES + argument.name
        elif not dataclasses.is_dataclass(argument.default) and " at 0x" not in repr(argument.default):
            yield subject, f"defaults {argument.name} to {argument.default!r}"


def command_statements(command=None, subject="heat"):
    command = command or typer.main.get_command(app)
    yield subject, "exists"
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_statements(inner, f"{subject} {name}")
    positions = iter(range(len(command.params)))
    for parameter in command.params:
        is_flag = parameter.param_type_name == "option"
        names = [*parameter.opts, *parameter.secondary_opts] if is_flag else [f"argument {next(positions)}"]
        for name in names:
            yield subject, f"takes {name}"
            if parameter.multiple or parameter.nargs == -1:
                yield subject, f"takes {name} many times"
            if parameter.required:
                yield subject, REQUIRES + name
            elif parameter.default is not None:
                yield subject, f"defaults {name} to {parameter.default}"


def setting_statements():
    settings = heat_engine.Settings
    for name, field in settings.model_fields.items():
        subject = f"setting {name}"
        yield subject, f"defaults to {field.default!r}" if field.default_factory is None else "exists"
        if inspect.isclass(field.annotation) and issubclass(field.annotation, enum.Enum):
            yield from ((subject, f"can be {choice.value}") for choice in field.annotation)
    yield from ((f"setting {name}", f"is also called {other}") for other, name in settings.other_names.items())


def table_statements():
    """The tables of a recording made now, since a component's table follows the schema in the file."""
    pytest.importorskip("pyarrow")
    components = [field.message_type.name for field in schema.Component.DESCRIPTOR.fields]
    names = ["entities", "events", "engagements", *components]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "demo.mcap")
        heat_engine.Recorder(heat_engine.SyntheticSource(10), [heat_engine.output(path)]).run(duration_seconds=0.1)
        tables = heat_engine.open(path).tables(*names)
    for name, table in zip(names, tables, strict=True):
        for position, column in enumerate(table.schema):
            yield from _of_column(f"table {name}", f"{position} {column.name}", column.type)


def _of_column(subject, place, kind):
    import pyarrow as pa

    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        yield from _of_column(subject, f"{place}[]", kind.value_type)
    elif pa.types.is_struct(kind):
        for position, inner in enumerate(kind):
            yield from _of_column(subject, f"{place} {position} {inner.name}", inner.type)
    else:
        yield subject, f"{place}: {'label' if pa.types.is_dictionary(kind) else kind}"


KINDS = {
    "python": python_statements,
    "commands": command_statements,
    "settings": setting_statements,
    "tables": table_statements,
}

if __name__ == "__main__":
    for name, statements in KINDS.items():
        lines = dict.fromkeys("\t".join(statement) + "\n" for statement in statements())
        Path(__file__).with_name("pinned").joinpath(f"{name}.tsv").write_text("".join(lines), "utf-8", newline="\n")
