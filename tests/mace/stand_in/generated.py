"""Stand-ins whose members have meaningless names, other units and signs, and decoys, with the DIS that each sends."""

import socket
import string
import struct
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import numpy as np

from tests.dis import pdus
from tests.mace.stand_in.flights import ENTITY_COUNT, FRAME_COUNT, IS_AIRCRAFT, Flights

_HERE = Path(__file__).parent
_ANGLES = {"deg": 1, "rad": 180 / np.pi}
_SPEEDS = {"m/s": 1, "kn": 1852 / 3600, "km/h": 1 / 3.6, "ft/s": 0.3048, "ft/min": 0.3048 / 60, "mph": 0.44704}
_HERTZ = {"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9}
_NUMBERS = np.arange(ENTITY_COUNT)
_FORMS = {
    "local": ("velocity", "north east down"),
    "geocentric": ("geocentric_velocity", "geocentric_x geocentric_y geocentric_z"),
    "body": ("body_velocity", "body_forward body_right body_down"),
}


@dataclass(frozen=True)
class Plan:
    seed: int
    velocity: str = "local"
    """A key of _FORMS, or "course"."""
    has_dis: bool = True
    wind_strength: float = 1
    """At 1 it blows 4 to 12 m/s along each axis."""
    is_straight: bool = False
    has_truth: bool = True
    """Without it there are only decoys."""
    has_course: bool = True
    """Whether there are members that follow the track, and a commanded heading."""


def _shifted(values, frames):
    return values[np.clip(np.arange(FRAME_COUNT) + frames, 0, FRAME_COUNT - 1)]


class Generated:
    """`truth` has, by field, the only right path without its cast, unit, and whether it is negated."""

    def __init__(self, plan):
        self.plan, self.random, self.truth = plan, np.random.default_rng(plan.seed), {}
        self.flights = flights = Flights(self.random, wind_strength=plan.wind_strength, is_straight=plan.is_straight)
        self._columns = [flights.latitude, flights.longitude, flights.altitude, flights.ground_speed]
        self._namespace, self._class = self._name(), self._name()
        self._bodies = {self._class: []}
        self._holders = [("", self._class)]
        for _ in range(4):
            self._holders.append(self._holder(*self._holders[self.random.integers(len(self._holders))]))
        self._add_motion()
        self._add_identity()
        self._add_emitters()

    @property
    def source(self):
        classes = []
        for name, body in self._bodies.items():
            self.random.shuffle(body)
            is_entity = name == self._class
            own = "StandIn.Flown E { get { return this; } } const int At = 0;"
            opening = (
                f"{name} : StandIn.Flown {{ {own}"
                if is_entity
                else f"{name} {{ internal StandIn.Flown E; internal int At;"
            )
            classes.append("\n".join([f"class {opening}", *body, "}"]))
        return "\n".join([f"namespace {self._namespace} {{", *classes, "}"])

    @contextmanager
    def running(self, built, plugin_folder, start_file, dis_port=None):
        numbers = np.stack([np.broadcast_to(one, (FRAME_COUNT, ENTITY_COUNT)) for one in self._columns], -1)
        path = plugin_folder / "numbers.bin"
        path.write_bytes(struct.pack("<3i", *numbers.shape) + numbers.astype("<f8").tobytes())
        arguments = [plugin_folder / "HeatBridge.dll", f"{self._namespace}.{self._class}", path, start_file]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(["mono", built / "SurveyHost.exe", *arguments], **pipes) as process:
            sending = Thread(target=self._send, args=[process.stdout, dis_port])
            sending.start()
            try:
                yield process
            finally:
                process.kill()
                sending.join()

    def _name(self):
        return "Q" + "".join(self.random.choice(list(string.ascii_lowercase), 7))

    def _holder(self, path, owner, offsets=None):
        """Adds an object, or a list of them whose numbers lie at `offsets`, and gives its path and class."""
        member, held = self._name(), self._name()
        made = ", ".join(f"new {held} {{ E = E, At = At + {offset} }}" for offset in offsets or [0])
        kind, value = (f"{held}[]", f"new[] {{ {made} }}") if offsets else (held, made)
        self._bodies[owner].append(f"public {kind} {member} {{ get {{ return {value}; }} }}")
        self._bodies[held] = []
        return f"{path}{member}{'[]' if offsets else ''}.", held

    def _add(self, values, field=None, units=None, *, holder=None, kind="double", may_negate=True):
        """Adds a member. With `field` it is the true one. In a list, `values` has an entry for each element."""
        # The course is a decoy for the heading, but a right entry for itself.
        if field and field != "entities.velocity_course" and not self.plan.has_truth:
            return
        path, owner = holder or self._holders[self.random.integers(len(self._holders))]
        unit = str(self.random.choice(list(units))) if units else ""
        sign = int(self.random.choice([1, -1])) if units and may_negate else 1
        member, read = self._name(), f"StandIn.Flown.Rows[E.ID][At + {len(self._columns)}]"
        read = f"{read} != 0" if kind == "bool" else f"({kind}){read}"
        self._bodies[owner].append(f"public {kind} {member} {{ get {{ return {read}; }} }}")
        self._columns += [one * sign / (units[unit] if units else 1) for one in (values if "[" in path else [values])]
        if field:
            self.truth[field] = ("" if "[" in path else path) + member, unit, sign < 0

    def _add_motion(self):
        flights, plan, random = self.flights, self.plan, self.random
        self._add((flights.heading + 180) % 360 - 180, "entities.heading", _ANGLES)
        self._add(flights.pitch, "entities.pitch", _ANGLES)
        self._add(flights.roll, "entities.roll", _ANGLES)
        if plan.velocity == "course":
            self._add(flights.velocity[2], "entities.velocity_down", _SPEEDS)
        else:
            quantity, axes = _FORMS[plan.velocity]
            for axis, values in zip(axes.split(), getattr(flights, quantity), strict=True):
                self._add(values, f"entities.velocity_{axis}", _SPEEDS)
        magnetic = (flights.heading + random.uniform(0.8, 12) * random.choice([-1, 1])) % 360
        commanded_roll, perceived_pitch = _shifted(flights.roll, 25), _shifted(flights.pitch, -15)
        angles = [magnetic, commanded_roll, perceived_pitch, abs(flights.roll), flights.turn_rate, flights.climb]
        if plan.has_course:
            self._add(flights.course, "entities.velocity_course", _ANGLES)
            angles += [_shifted(flights.heading, 40), flights.heading + random.normal(0, 1.5, flights.heading.shape)]
        for values in angles:
            self._add(values, units=_ANGLES)
        commanded_speed, perceived_velocity = (
            _shifted(flights.airspeed, 50),
            [_shifted(v, -15) for v in flights.velocity],
        )
        through_the_air = flights.air_velocity[:2] if plan.wind_strength else ()
        for values in [commanded_speed, *perceived_velocity, *through_the_air, abs(flights.velocity[2])]:
            self._add(values, units=_SPEEDS)
        for perceived_place in (flights.latitude, flights.longitude, flights.altitude):
            self._add(_shifted(perceived_place, -15))

    def _add_identity(self):
        site, application = self.random.choice(np.arange(2, 200), 2, replace=False).tolist()
        numbers = self.random.choice(np.arange(100, 900), ENTITY_COUNT, replace=False)
        self._ids = [(site, application, number) for number in numbers.tolist()]
        holder = self._holder(*self._holders[1])
        for part, values in (("site", site), ("application", application), ("entity", numbers)):
            self._add(values, f"entities.dis_{part}", holder=holder, kind="int")
        self._digits = self.random.integers(1, 8, (2, ENTITY_COUNT, 4))
        self._digits[..., 0] = _NUMBERS
        mode_2, mode_3a = self._digits @ [1000, 100, 10, 1]
        self._add(mode_2, "iff.mode_2_code", kind="int")
        self._add(mode_3a, "iff.mode_3a_code", kind="int")
        # Constants, and an assigned code and a slot that are right for all but one.
        for values in (site, application, mode_3a + (_NUMBERS == 2), numbers + (_NUMBERS == 1)):
            self._add(values, kind="int")

    def _add_emitters(self):
        """Each entity has two devices of two modes. The first modes of some transmit."""
        shape = (4, ENTITY_COUNT)
        self._beams = {
            "frequency": (self.random.integers(2000, 12000, shape) * 1e6, _HERTZ),
            "bandwidth": (self.random.integers(1, 90, shape) * 1e5, _HERTZ),
            "effective_radiated_power": (self.random.integers(40, 90, shape) * 1.0, {"dBm": 1}),
            "pulse_repetition_frequency": (self.random.integers(300, 9000, shape) * 1.0, _HERTZ),
        }
        is_chosen = np.array([1, 0, 1, 0])[:, None] * np.ones(ENTITY_COUNT)
        self._is_on = is_chosen * np.array([_NUMBERS < 4, _NUMBERS < 2]).repeat(2, 0)
        modes, receivers = (self._holder(*self._holder(*self._holders[2], [0, 2]), [0, 1]) for _ in range(2))
        for name, (values, units) in self._beams.items():
            self._add(values, f"emitters.{name}", units, holder=modes, may_negate=False)
        self._add(self._is_on, "emitters.active", holder=modes, kind="bool")
        self._add(is_chosen, holder=modes, kind="bool")
        self._add(self._beams["frequency"][0], units=_HERTZ, holder=receivers, may_negate=False)
        self._add(is_chosen, holder=receivers, kind="bool")
        if self.plan.has_truth:
            self.truth |= {"emitters": (modes[0][:-1], "", False), "emitters.emitter_id": ("^.#", "", False)}

    def _send(self, frames, port):
        with socket.socket(type=socket.SOCK_DGRAM) as network:
            for frame in map(int, frames):
                for entity in range(ENTITY_COUNT) if port else ():
                    for pdu in self._pdus(frame, entity):
                        network.sendto(pdu, ("127.0.0.1", port))

    def _pdus(self, frame, entity):
        address, flights = self._ids[entity], self.flights
        if (frame + 3 * entity) % 23 == 0:
            yield pdus.state(
                address,
                position=flights.dis_position[:, frame, entity],
                angles=flights.dis_angles[:, frame, entity],
                kind=pdus.FIGHTER if IS_AIRCRAFT[entity] else pdus.TANK,
                force=1 + (entity + 1) % 2,
            )
        if frame % 100 == 50:
            mode_2, mode_3a = (self._digits[:, entity] @ [1, 8, 64, 512] | 1 << 13).tolist()
            yield pdus.iff(address, (0, mode_2, mode_3a, 0, 0, 0))
            for mode in np.flatnonzero(self._is_on[:, entity]):
                signal = struct.pack(">4f", *(values[mode, entity] for values, _ in self._beams.values()))
                beam = pdus.beam()[:4] + signal + pdus.beam()[4 + len(signal) :]
                yield pdus.emission(address, pdus.system(beam, number=mode // 2 + 1), is_change=True)


def build(built, stand_ins):
    """Compiles the stand-ins into an assembly that has no type of MACE's, beside a host for them."""
    (built / "Generated.cs").write_text("\n".join(one.source for one in stand_ins))
    compiler = ["mcs", "-langversion:5", "-r:BSILib.dll", "-warn:0"]
    sources = [_HERE / "SurveyHost.cs", _HERE / "World.cs"]
    subprocess.run([*compiler, "-out:SurveyHost.exe", *sources], cwd=built, check=True)
    library = ["-r:SurveyHost.exe", "-target:library", "Generated.cs"]
    subprocess.run([*compiler, *library], cwd=built, check=True)
