// Unpacks the recording, and says where an entity is at any time.

const UNKNOWN = -(2 ** 31);
const POINT_STEPS = { time: 1000, latitude: 1e6, longitude: 1e6, altitude: 10, speed: 10, heading: 1 };
const RADIANS = Math.PI / 180;

async function inflate(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  byId(id).remove();
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The inverse of `_packed_points` in report_data.py. */
function unpackPoints(bytes) {
  const total = bytes.length / 4 / Object.keys(POINT_STEPS).length;
  const fields = Object.entries(POINT_STEPS).map(([name, steps], field) => {
    const values = new Float64Array(total);
    for (let point = 0, at = field * 4 * total, value = 0; point < total; point++, at++) {
      const zigzag =
        bytes[at] | (bytes[at + total] << 8) | (bytes[at + 2 * total] << 16) | (bytes[at + 3 * total] << 24);
      value = (value + ((zigzag >>> 1) ^ -(zigzag & 1))) | 0;
      values[point] = value === UNKNOWN ? NaN : value / steps;
    }
    return [name, values];
  });
  return Object.fromEntries(fields);
}

/** Web Mercator, with the world from 0 to 1. Longitudes are taken near the exercise's, so it may span the date line. */
function projection(longitudes) {
  let [east, north] = [0, 0];
  for (let point = 0; point < longitudes.length; point += 1 + (longitudes.length >> 12)) {
    east += Math.cos(longitudes[point] * RADIANS);
    north += Math.sin(longitudes[point] * RADIANS);
  }
  const middle = Math.atan2(north, east) / RADIANS;
  return {
    x: (longitude) => longitude / 360 - Math.round((longitude - middle) / 360) + 0.5,
    y: (latitude) => 0.5 - Math.atanh(Math.sin(clamp(latitude, -89.9, 89.9) * RADIANS)) / (2 * Math.PI),
    longitude: (x) => (x - 0.5) * 360,
    latitude: (y) => Math.asin(Math.tanh((0.5 - y) * 2 * Math.PI)) / RADIANS,
  };
}

async function loadRecording() {
  const recording = JSON.parse(new TextDecoder().decode(await inflate("facts")));
  const points = unpackPoints(await inflate("points"));
  const project = projection(points.longitude);
  points.time = points.time.map((seconds) => seconds + recording.first);
  points.x = points.longitude.map(project.x);
  points.y = points.latitude.map(project.y);
  let start = 0;
  for (const entity of recording.entities) {
    entity.start = start;
    entity.end = start += entity.pointCount;
    entity.isMunition = entity.kind === "MUNITION" || entity.kind === "EXPENDABLE";
    entity.color = sideColor(entity.side);
    entity.group = entity.side ?? "NO_SIDE";
  }
  const locator = makeLocator(recording, points);
  for (const shot of recording.engagements) {
    const placed = (place, party, time) =>
      place
        ? { x: project.x(place[1]), y: project.y(place[0]) }
        : locator(recording.entities[party?.entity], time, true);
    shot.from = shot.isFired ? placed(shot.origin, shot.shooter, shot.time) : null;
    // A miss that does not say where it ended must not be drawn to the target.
    const struck = ["KILL", "HIT", "INTERCEPT"].includes(shot.outcome) ? shot.target : null;
    shot.to = shot.impactTime == null ? null : placed(shot.impact, struck, shot.impactTime);
  }
  return { ...recording, points, project, locate: locator };
}

/** Gives `{x, y, point}`, where `point` is the last one passed, or null if the entity is not there at that time. */
function makeLocator(recording, { time: times, x, y }) {
  const pauses = recording.gaps.filter((gap) => gap.kind === "pause");
  return (entity, time, evenIfGone = false) => {
    if (!entity?.pointCount) return null;
    if (!evenIfGone && (time < times[entity.start] || time > entity.removed)) return null;
    const point = bisect(entity.start + 1, entity.end, (place) => times[place] > time) - 1;
    const next = Math.min(point + 1, entity.end - 1);
    let [passed, whole] = [time - times[point], times[next] - times[point]];
    for (const pause of pauses) {
      if (pause.station !== entity.station || pause.end <= times[point] || pause.time >= times[next]) continue;
      const overlap = (end) => Math.max(0, Math.min(end, pause.end) - Math.max(times[point], pause.time));
      passed -= overlap(time);
      whole -= overlap(times[next]);
    }
    const share = whole > 0 ? clamp(passed / whole, 0, 1) : 0;
    return { x: x[point] + (x[next] - x[point]) * share, y: y[point] + (y[next] - y[point]) * share, point };
  };
}
