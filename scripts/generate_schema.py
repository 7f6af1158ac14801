"""Regenerate python/heat_engine/schema/v1 from proto/, and pin new numbers. Run it after every change to a .proto."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet

ROOT = Path(__file__).resolve().parent.parent
PROTO = ROOT / "proto"
PACKAGE = ROOT / "python" / "heat_engine" / "schema" / "v1"
PINNED = ROOT / "tests" / "schema" / "pinned_numbers.txt"
HEADER = "# Written by scripts/generate_schema.py. Do not edit.\n# ruff: noqa\n# fmt: off\n"


def run_protoc(*options: str) -> None:
    """Compile the whole schema."""
    sources = sorted(path.relative_to(PROTO).as_posix() for path in PROTO.rglob("*.proto"))
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", "-I.", *options, *sources], cwd=PROTO, check=True)


def compile_descriptors() -> FileDescriptorSet:
    """Return the schema's descriptors with their comments, which the generated modules leave out."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "schema.binpb"
        run_protoc("--include_source_info", f"--descriptor_set_out={output}")
        return FileDescriptorSet.FromString(output.read_bytes())


def relocate(source: str) -> str:
    """Move a module from the `heat.v1` package that protoc assumes into ours."""
    source = re.sub(r"^from heat\.v1 import ", "from . import ", source, flags=re.MULTILINE)
    # Classes take their __module__ from this string, and pickle finds them by it.
    return re.sub(r"'heat\.v1\.(\w+_pb2)'", r"'heat_engine.schema.v1.\1'", source)


def public_names(file: FileDescriptorProto) -> Iterator[str]:
    """Yield the messages, enums and enum values that a file declares."""
    yield from (message.name for message in file.message_type)
    for enum in file.enum_type:
        yield enum.name
        yield from (value.name for value in enum.value)


def re_export(descriptors: FileDescriptorSet) -> str:
    """Return a module that gathers every name of the schema."""
    modules = {Path(file.name).stem: list(public_names(file)) for file in descriptors.file}
    lines = ['"""Every message, enum and enum value of the heat.v1 package."""', ""]
    for module, names in sorted(modules.items()):
        if names:
            lines += [f"from .{module}_pb2 import (", *(f"    {name}," for name in names), ")"]
    exported = sorted(name for names in modules.values() for name in names)
    lines += ["", "__all__ = [", *(f'    "{name}",' for name in exported), "]", ""]
    return "\n".join(lines)


def generate() -> dict[str, str]:
    """Return the text of each file of the generated package, by name."""
    with tempfile.TemporaryDirectory() as folder:
        run_protoc(f"--python_out={folder}", f"--pyi_out={folder}")
        # protoc's stubs use bare generics, which strict checking refuses.
        files = {
            path.name: f"{HEADER}# mypy: ignore-errors\n{relocate(path.read_text(encoding='utf-8'))}"
            for path in Path(folder, "heat", "v1").iterdir()
        }
    return files | {"__init__.py": HEADER + re_export(compile_descriptors())}


def wire_listing(descriptors: FileDescriptorSet) -> set[str]:
    """Return a line for each field and enum value, with what a stored recording relies on."""
    lines = set()
    for file in descriptors.file:
        for message in file.message_type:
            for field in message.field:
                label = "repeated " if field.label == field.LABEL_REPEATED else "optional " * field.proto3_optional
                scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
                kind = field.type_name.removeprefix(".heat.v1.") or scalar
                lines.add(f"{message.name} {field.number:3} {field.name}: {label}{kind}")
        for enum in file.enum_type:
            lines.update(f"{enum.name} {value.number:3} {value.name}" for value in enum.value)
    return lines


def pin_numbers() -> None:
    """Add to the pinned listing. No line is ever taken out, so regenerating cannot hide a changed number."""
    lines = set(PINNED.read_text(encoding="utf-8").splitlines()) | wire_listing(compile_descriptors())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8", newline="\n")


def main() -> None:
    files = generate()
    PACKAGE.mkdir(exist_ok=True)
    for old in PACKAGE.glob("*.py*"):
        old.unlink()
    for name, text in files.items():
        (PACKAGE / name).write_text(text, encoding="utf-8", newline="\n")
    pin_numbers()


if __name__ == "__main__":
    main()
