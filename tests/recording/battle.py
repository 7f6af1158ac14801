"""A seeded model of a ground battle whose truth is known, and DIS senders that tell it each in their own way."""

import random
from dataclasses import dataclass, field
from enum import Flag, auto
from itertools import count
from math import dist

import pymap3d

from tests.dis import pdus

SECONDS = 250
SHELL, MISSILE = (2, 2, 225, 2, 13, 0, 0), (2, 2, 225, 1, 1, 3, 0)
_SPEEDS_MPS = {SHELL: 700, MISSILE: 300}
_FATES = {"MISS": 5, "HIT": 4, "KILL": 3, "INDIRECT": 1, "LOST": 1}
_HOME = 40, 10, 100
_ENTITY_IMPACT, _GROUND_IMPACT, _DETONATION, _KILL = 1, 3, 5, 26
_EXPENDABLE_DESCRIPTOR, _EXPLOSION_DESCRIPTOR = 0x10, 0x20


class Habit(Flag):
    NO_MUNITION_IDS = auto()
    REUSES_MUNITION_IDS = auto()
    NO_EVENT_IDS = auto()
    EVENT_NUMBER_STAYS_0 = auto()
    EVENT_NUMBER_STAYS_7 = auto()
    EVENT_NUMBERS_COME_ROUND = auto()
    MISS_NAMES_NO_TARGET = auto()
    MISS_NAMES_ITS_OWN_ROUND = auto()
    LOOSE_WITH_TYPES = auto()
    DETONATES_FLARES_AND_WRECKS = auto()
    SLOW_HEARTBEAT = auto()
    DEACTIVATES_WRECKS = auto()
    RESULT_SAYS_KILL = auto()
    BINARY_MARKINGS = auto()
    SENDS_TWICE = auto()


@dataclass(eq=False)
class Unit:
    id: tuple[int, int, int]
    """Its application is also its force."""
    place: tuple[float, float]
    """Metres north and east."""
    died: float | None = None
    last_struck: float = 0


@dataclass
class Shot:
    fired: float
    shooter: Unit
    weapon: tuple
    target: Unit
    fate: str
    """MISS, HIT, KILL, INDIRECT (it has no target, and kills by landing beside one) or LOST (it never lands)."""
    impact: tuple[float, float]
    is_at_wreck: bool

    @property
    def flight(self):
        return round(dist(self.shooter.place, self.impact) / _SPEEDS_MPS[self.weapon], 3)


@dataclass
class Battle:
    units: list[Unit] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)


def fight(seed):
    """Two lines of ten tanks. A few of them fire, so fast that each has several rounds in the air."""
    rng, time = random.Random(seed), 1.0
    units = [Unit((1, side, n), (3000.0 * side, 1000.0 * n)) for side in (1, 2) for n in range(1, 11)]
    battle, shooters = Battle(units), [unit for unit in units if unit.id[2] <= 2]
    while (time := round(time + rng.uniform(0.05, 1.2), 3)) < 40:
        shooter, fate = (
            rng.choice(shooters),
            rng.choices(["MISS", "HIT", "KILL", "INDIRECT", "LOST"], [5, 4, 3, 1, 1])[0],
        )
        weapon = SHELL if fate in ("INDIRECT", "LOST") else rng.choice([SHELL, MISSILE])
        is_at_enemy = rng.random() < 0.85
        target = rng.choice([u for u in units if u not in shooters and (u.id[1] != shooter.id[1]) == is_at_enemy])
        wide_m = {"MISS": rng.uniform(120, 300), "INDIRECT": 3}.get(fate, 0)
        is_at_wreck = target.died is not None and target.died < time
        shot = Shot(time, shooter, weapon, target, fate, (target.place[0] + wide_m, target.place[1]), is_at_wreck)
        lands = time + shot.flight
        if fate in ("KILL", "INDIRECT") and (target.died is not None or target.last_struck > lands - 0.1):
            continue
        # No sender could say which of two hits just before a death was the one, or whether a shot came just after it.
        if target.died is not None and (abs(lands - target.died) < 1.5 or abs(time - target.died) < 0.2):
            continue
        if target.died is not None and lands < target.died:
            continue
        if fate in ("KILL", "INDIRECT"):
            if any(abs(other.fired + other.flight - lands) < 6 for other in battle.shots if other.target is target):
                continue
            target.died = round(lands + rng.uniform(0.01, 0.8), 3)
        target.last_struck = max(target.last_struck, lands)
        battle.shots.append(shot)
    return battle


def name_of(unit, habits):
    return pdus.key(unit.id) if Habit.BINARY_MARKINGS in habits else f"Tank {unit.id[1]}-{unit.id[2]}"


def tell(battle, habits):
    """The battle as (seconds, datagram) pairs, in time order."""
    timeline = [report for unit in battle.units for report in _states(unit, habits)]
    numbers, in_use = {side: count(1) for side in (1, 2)}, {}
    for shot in battle.shots:
        side = shot.shooter.id[1]
        number = munition = next(numbers[side])
        if Habit.REUSES_MUNITION_IDS in habits:
            munition = next(n for n in count(1) if in_use.get((side, n), 0) < shot.fired)
            in_use[side, munition] = shot.fired + shot.flight + 0.5
        timeline += _warfare(shot, _event_id(side, number, habits), (1, side, 1000 + munition), habits)
        if Habit.DETONATES_FLARES_AND_WRECKS in habits:
            timeline += _fireworks(shot, _event_id(side, next(numbers[side]), habits))
    if Habit.SENDS_TWICE in habits:
        timeline += [(time + 0.002, datagram) for time, datagram in timeline]
    return sorted(timeline, key=lambda timed: timed[0])


def _ecef(place):
    return tuple(map(float, pymap3d.ned2ecef(*place, 0, *_HOME)))


def _states(unit, habits):
    marking = {"marking": name_of(unit, habits).encode()}
    marking = {"marking": b"\x01\x02\x03", "character_set": 2} if Habit.BINARY_MARKINGS in habits else marking
    facts = {"position": _ecef(unit.place), "force": unit.id[1], **marking}
    heartbeat = 30 if Habit.SLOW_HEARTBEAT in habits and unit.id[2] > 2 else 5
    alive, wreck = pdus.state(unit.id, **facts), pdus.state(unit.id, appearance=pdus.DESTROYED, **facts)
    reports = [(time, alive) for time in range(0, SECONDS + 1, heartbeat) if time < (unit.died or SECONDS + 1)]
    if unit.died is None:
        return reports
    if Habit.DEACTIVATES_WRECKS in habits:
        return [
            *reports,
            (unit.died, wreck),
            (unit.died + 0.02, pdus.state(unit.id, appearance=pdus.DEACTIVATED, **facts)),
        ]
    return reports + [(unit.died + later, wreck) for later in range(0, SECONDS - int(unit.died), heartbeat)]


def _event_id(side, number, habits):
    for habit, stated in (
        (Habit.NO_EVENT_IDS, pdus.NOBODY),
        (Habit.EVENT_NUMBER_STAYS_0, (1, side, 0)),
        (Habit.EVENT_NUMBER_STAYS_7, (1, side, 7)),
        (Habit.EVENT_NUMBERS_COME_ROUND, (1, side, 1 + number % 5)),
    ):
        if habit in habits:
            return stated
    return 1, side, number


def _warfare(shot, event, round_id, habits):
    origin, impact, lands = _ecef(shot.shooter.place), _ecef(shot.impact), shot.fired + shot.flight
    velocity = [(end - start) / shot.flight for start, end in zip(origin, impact, strict=True)]
    munition = pdus.NOBODY if Habit.NO_MUNITION_IDS in habits else round_id
    aimed = named = pdus.NOBODY if shot.fate == "INDIRECT" else shot.target.id
    fire = pdus.fire(shot.shooter.id, aimed, munition, event, kind=shot.weapon, position=origin, velocity=velocity)
    timeline, result = [(shot.fired, fire)], _GROUND_IMPACT if shot.fate in ("MISS", "INDIRECT") else _ENTITY_IMPACT
    kind = (*shot.weapon[:5], 9, 9) if Habit.LOOSE_WITH_TYPES in habits else shot.weapon
    if shot.fate == "KILL" and Habit.RESULT_SAYS_KILL in habits:
        result = _KILL
    elif shot.fate == "MISS" and shot.weapon == MISSILE and Habit.MISS_NAMES_ITS_OWN_ROUND in habits:
        named, result, facts = round_id, _ENTITY_IMPACT, {"kind": kind, "force": shot.shooter.id[1], "marking": b""}
        for time in [shot.fired - 0.15, *range(int(shot.fired) + 1, int(lands), 2)]:
            flown = max(0, time - shot.fired)
            place = [start + speed * flown for start, speed in zip(origin, velocity, strict=True)]
            timeline.append((time, pdus.state(round_id, position=place, velocity=velocity, **facts)))
        timeline.append((lands + 0.05, pdus.state(round_id, position=impact, appearance=pdus.DEACTIVATED, **facts)))
    elif shot.fate == "MISS" and Habit.MISS_NAMES_NO_TARGET in habits:
        named = pdus.NOBODY
    detonation = pdus.detonation(shot.shooter.id, named, munition, event, kind=kind, result=result, position=impact)
    return timeline if shot.fate == "LOST" else [*timeline, (lands, detonation)]


def _fireworks(shot, event):
    """The shooter sends up a flare, and a victim blows up."""
    flare = {"kind": pdus.FLARE, "position": _ecef(shot.shooter.place), "version": 7, "status": _EXPENDABLE_DESCRIPTOR}
    timeline = [
        (shot.fired + 0.01, pdus.fire(shot.shooter.id, event=event, **flare)),
        (shot.fired + 0.5, pdus.detonation(shot.shooter.id, event=event, result=_DETONATION, **flare)),
    ]
    if shot.fate in ("KILL", "INDIRECT"):
        blast = {"kind": pdus.TANK, "position": _ecef(shot.target.place), "version": 7, "status": _EXPLOSION_DESCRIPTOR}
        timeline.append((shot.target.died, pdus.detonation(shot.target.id, shot.target.id, event=event, **blast)))
    return timeline
