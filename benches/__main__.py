"""Runs the benchmarks, and prints their figures beside the targets."""

import argparse
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benches import catalogue


def _verdict(name: str, value: float) -> str:
    if name in catalogue.AT_MOST:
        target, is_met = f"at most {catalogue.AT_MOST[name]:g}", value <= catalogue.AT_MOST[name]
    elif name in catalogue.AT_LEAST:
        target, is_met = f"at least {catalogue.AT_LEAST[name]:g}", value >= catalogue.AT_LEAST[name]
    else:
        return ""
    return f"{target}: {'met' if is_met else 'MISSED'}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benches", description=__doc__)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write {name: measured value}")
    parser.add_argument("--only", action="append", choices=catalogue.NAMES, help="run just this one; may repeat")
    parser.add_argument("--tiny", action="store_true", help="at a size that only shows that they work")
    arguments, figures = parser.parse_args(), {}
    for name in arguments.only or catalogue.NAMES:
        # A process each, so that none inherits another's heap or threads.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            measured = pool.submit(catalogue.benchmark(name), arguments.tiny).result()
        for figure, value in measured.items():
            print(f"{figure:<36}{value:>14,.3f}  {_verdict(figure, value)}".rstrip(), flush=True)
        figures |= measured
        if arguments.json:
            arguments.json.write_text(json.dumps(figures, indent=2) + "\n")


if __name__ == "__main__":
    main()
