"""Runs the benchmarks, and prints their figures beside the targets. The exit status is 1 if one is missed."""

import argparse
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benches import catalogue


def _verdict(figure: str, value: float) -> str:
    for words, targets in (("at most", catalogue.AT_MOST), ("at least", catalogue.AT_LEAST)):
        if figure in targets:
            return f"{words} {targets[figure]:g}: {'met' if catalogue.is_met(figure, value) else 'MISSED'}"
    return ""


def report(figures: dict[str, float], *, has_targets: bool) -> list[str]:
    """Prints the figures, and gives those that miss their targets."""
    for figure, value in figures.items():
        print(f"{figure:<36}{value:>14,.3f}  {_verdict(figure, value) if has_targets else ''}".rstrip(), flush=True)
    return [figure for figure, value in figures.items() if has_targets and not catalogue.is_met(figure, value)]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benches", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write {name: measured value}")
    parser.add_argument("--only", action="append", choices=catalogue.NAMES, help="run just this one; may repeat")
    parser.add_argument("--tiny", action="store_true", help="at a size that only shows that they work, with no targets")
    arguments, figures, missed = parser.parse_args(), {}, []
    for name in arguments.only or catalogue.NAMES:
        if reason := catalogue.missing_for(name):
            print(f"{name} is skipped: it {reason}", flush=True)
            continue
        # A process each, so that none inherits another's heap or threads.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            measured = pool.submit(catalogue.benchmark(name), arguments.tiny).result()
        missed += report(measured, has_targets=not arguments.tiny)
        figures |= measured
        if arguments.json:
            arguments.json.write_text(json.dumps(figures, indent=2) + "\n")
    if missed:
        sys.exit(f"targets missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
