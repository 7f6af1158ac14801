"""Hands columns to Arrow, without copying their values. Import it only after `require_arrow`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from heat_engine.recording.series import TIME_UNITS, Heading, RowBatch, Series


def schema(headings: Iterable[Heading]) -> pa.Schema:
    return pa.schema([_field(heading) for heading in headings])


def record_batch(rows: RowBatch) -> pa.RecordBatch:
    columns = rows.columns.values()
    return pa.record_batch([_array(column) for column in columns], schema(column.heading for column in columns))


def _field(heading: Heading) -> pa.Field:
    return pa.field(
        heading.name or "element", _type(heading), metadata={"unit": heading.unit} if heading.unit else None
    )


def _type(heading: Heading) -> pa.DataType:
    match heading.type:
        case "time_ns" | "time_ms":
            return pa.timestamp(TIME_UNITS[heading.type], "UTC")
        case "text":
            return pa.string()
        case "bytes":
            return pa.binary()
        case "label":
            return pa.dictionary(pa.int32(), pa.string())
        case "list" if not heading.inner[0].name:
            return pa.list_(_field(heading.inner[0]))
        case "list":
            return pa.list_(pa.field("element", pa.struct([_field(inner) for inner in heading.inner])))
    return pa.from_numpy_dtype(np.dtype(heading.type))


def _array(column: Series) -> pa.Array:
    heading, values, kind = column.heading, column.values, _type(column.heading)
    if values is None:
        return pa.nulls(column.count, kind)
    if heading.type == "list":
        inner = [_array(inner) for inner in column.inner]
        elements = (
            pa.StructArray.from_arrays(inner, fields=list(kind.value_type)) if heading.inner[0].name else inner[0]
        )
        return pa.ListArray.from_arrays(values, elements, kind, mask=pa.array(np.diff(values) == 0))
    if heading.type == "label":
        words = pa.array(column.words, pa.string())
        return pa.DictionaryArray.from_arrays(_over(column, values, pa.int32()), words, safe=False)
    if heading.type in ("text", "bytes"):
        return pa.array(column.words, kind).take(_over(column, values, pa.uint32()))
    return _over(column, np.packbits(values, bitorder="little") if heading.type == "bool" else values, kind)


def _over(column: Series, values: Any, kind: pa.DataType) -> pa.Array:
    validity = None if column.known is None else pa.py_buffer(np.packbits(column.known, bitorder="little"))
    return pa.Array.from_buffers(kind, column.count, [validity, pa.py_buffer(values)])
