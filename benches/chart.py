"""Draws the chart in docs/performance.md from the figures that `python -m benches --json` wrote.

python -m benches.chart figures.json docs/performance.svg
"""

import json
import math
import sys
from pathlib import Path

_BARS = {
    "memcpy of the same bytes": "memcpy_ns_10k",
    "Engine": "tick_ns_10k",
    "Engine, 30% with an unknown": "unknowns_ns_10k",
    "Engine, rows shuffled every tick": "shuffled_ns_10k",
    "prost structs, reused": "prost_ns_10k",
    "Tuned Python on upb": "python_ns_10k",
}
_LEFT, _DECADE_WIDTH, _ROW_HEIGHT = 250, 130, 26


def chart(figures: dict[str, float]) -> str:
    bottom = 40 + _ROW_HEIGHT * len(_BARS)
    parts = [
        '<text x="10" y="20" font-weight="bold">Nanoseconds per entity and tick, 10,000 entities (log scale)</text>'
    ]
    for decade in range(4):
        x = _LEFT + decade * _DECADE_WIDTH
        parts.append(f'<path d="M{x} 34V{bottom}" stroke="#ccc"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{10 ** (decade + 1):,}</text>')
    for row, (label, name) in enumerate(_BARS.items()):
        x, y = _LEFT + math.log10(figures[name] / 10) * _DECADE_WIDTH, 52 + row * _ROW_HEIGHT
        colour = "#1f6feb" if label.startswith("Engine") else "#777"
        parts.append(f'<text x="{_LEFT - 12}" y="{y + 4}" text-anchor="end">{label}</text>')
        parts.append(f'<circle cx="{x:.0f}" cy="{y}" r="6" fill="{colour}"/>')
        parts.append(f'<text x="{x + 11:.0f}" y="{y + 4}">{figures[name]:,.0f}</text>')
    size = f'width="720" height="{bottom + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(chart(json.loads(Path(sys.argv[1]).read_text())), encoding="utf-8")
