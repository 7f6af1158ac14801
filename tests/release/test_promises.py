"""A program written against a release keeps working: names, arguments, commands, flags, settings and columns."""

from pathlib import Path

import pytest

from tests.release.surface import KINDS, REQUIRES


def pinned(kind):
    lines = Path(__file__).with_name("pinned").joinpath(f"{kind}.tsv").read_text("utf-8").splitlines()
    return [tuple(line.split("\t")) for line in lines]


@pytest.mark.parametrize("kind", KINDS)
def test_all_that_was_released_is_still_offered(kind):
    today = set(KINDS[kind]())
    offered = [(subject, fact) for subject, fact in pinned(kind) if not fact.startswith(REQUIRES)]
    assert offered and [statement for statement in offered if statement not in today] == []


@pytest.mark.parametrize("kind", ["python", "commands"])
def test_nothing_that_was_released_requires_more(kind):
    released = set(pinned(kind))
    subjects = {subject for subject, _ in released}
    required = {(subject, fact) for subject, fact in KINDS[kind]() if subject in subjects and fact.startswith(REQUIRES)}
    assert required - released == set()
