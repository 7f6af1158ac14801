"""The user's binding table as a file, changed only where a survey has something to add."""

import codecs
import csv
import io
import locale
from collections.abc import Iterable

from heat_engine.errors import SourceError
from heat_engine.sources.mace.survey.findings import Entry

PROPOSAL_MARK = "#?"
"""Stands before the field of a proposed line. The plug-in passes over it until a person takes the mark away."""

_HEADINGS = ("field", "member", "unit", "names", "verified", "note")


class TableFile:
    """Reads what the plug-in's BindingTable.cs does, and keeps the separator, the columns and every other line."""

    def __init__(self, data: bytes) -> None:
        text = _decoded(data)
        for self._separator in ",;\t":
            self._rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=self._separator))
            folded = ([cell.strip().lower() for cell in row] for row in self._rows)
            if found := next((each for each in enumerate(folded) if set(_HEADINGS[:-1]) <= set(each[1])), None):
                break
        else:
            raise SourceError(f"no line of the binding table has the headings {', '.join(_HEADINGS[:-1])}")
        place, headings = found
        if "note" not in headings:
            headings += [""] * (max(map(len, self._rows)) - len(headings)) + ["note"]
            self._rows[place] = list(headings)
        self._places, self._width = {name: headings.index(name) for name in _HEADINGS}, len(headings)

    @property
    def entries(self) -> list[Entry]:
        """The lines that name a member."""
        entries = map(self._entry, self._rows)
        return [one for one in entries if one.member and one.field != "field" and not one.field.startswith("#")]

    def entry(self, field: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.field == field), None)

    def accept(self, entry: Entry) -> None:
        places = [place for place, row in enumerate(self._rows) if self._entry(row).field == entry.field]
        if not places:
            self._rows.append([])
        place = next((place for place in places if self._entry(self._rows[place]).member), [*places, -1][0])
        self._rows[place] = self._filled(self._rows[place], entry)

    def propose(self, entries: Iterable[Entry]) -> None:
        """Puts each under its field's line, in place of the proposals of an earlier survey."""
        self._rows = [row for row in self._rows if not self._entry(row).field.startswith(PROPOSAL_MARK)]
        for entry in entries:
            fields = [self._entry(row).field.removeprefix(PROPOSAL_MARK) for row in self._rows]
            last = max((place for place, field in enumerate(fields) if field == entry.field), default=len(fields))
            marked = entry._replace(field=PROPOSAL_MARK + entry.field, is_verified=False)
            self._rows.insert(last + 1, self._filled([], marked))

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._separator).writerows(self._rows)
        return text.getvalue().encode("utf-8-sig", errors="replace")

    def _entry(self, row: list[str]) -> Entry:
        field, member, unit, names, verified, note = (
            row[place].strip() if place < len(row) else "" for place in self._places.values()
        )
        return Entry(field.lower(), member, unit, names, note, verified.lower() in ("yes", "y", "true", "1"))

    def _filled(self, row: list[str], entry: Entry) -> list[str]:
        row = row + [""] * (self._width - len(row))
        # The note holds MACE's texts, which a spreadsheet must not take for a formula.
        cells = (*entry[:4], "yes" if entry.is_verified else "no", f"Survey: {entry.note}")
        for place, cell in zip(self._places.values(), cells, strict=True):
            row[place] = cell
        return row


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode(locale.getencoding(), errors="replace")
