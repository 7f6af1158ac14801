// Events over time in a few lanes, over bands for pauses, outages and missing data.

const LANES = ["Bookmarks", "Shots", "Hits", "Sensors", "Other"];
const [LANE_PX, LANES_TOP_PX, LANES_LEFT_PX, LANES_RIGHT_PX] = [18, 3, 92, 20];
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const GAP_COLORS = { pause: "#93a2b7", outage: "#f5b94e", missing: "#ff6b6b" };

function laneOf(verb) {
  if (verb === "BOOKMARKED") return 0;
  if (/^(FIRED|DETONATION|MISSED|COUNTERMEASURE)/.test(verb)) return 1;
  if (/^(HIT|COLLISION)$/.test(verb)) return 2;
  return /^(TARGET|RADAR|ESM|JAMM|LASED|MODE|DETECTED|IDENTIFIED)/.test(verb) ? 3 : 4;
}

/** The recording's events, with its pauses and outages among them. */
function momentsOf(recording) {
  const gaps = recording.gaps.filter((gap) => gap.end >= recording.first && gap.time <= recording.last);
  const told = gaps.map(({ kind, station, time, end, cause }) => ({
    time,
    station,
    verb: kind.toUpperCase(),
    text: `${kind === "pause" ? "Paused" : "No data from the source"} for ${clock(end - time)}${cause ? `: ${cause}` : ""}`,
  }));
  const moments = [...recording.events, ...told].sort((one, other) => one.time - other.time);
  return moments.map((moment) => Object.assign(moment, { lane: laneOf(moment.verb) }));
}

function makeTimeline(recording, moments, state, actions) {
  const [canvas, still] = [byId("timeline"), element("canvas")];
  const duration = Math.max(recording.last - recording.first, 0.001);
  const lanesPx = () => canvas.clientWidth - LANES_LEFT_PX - LANES_RIGHT_PX;
  const xOf = (time) => LANES_LEFT_PX + clamp((time - recording.first) / duration, 0, 1) * lanesPx();
  const yOf = (lane) => LANES_TOP_PX + (lane + 0.5) * LANE_PX;
  const bottom = LANES_TOP_PX + LANES.length * LANE_PX;

  function drawStill() {
    const context = blankContext(still, canvas.clientWidth, canvas.clientHeight);
    LANES.forEach((name, lane) => {
      context.fillStyle = "#0d131b";
      context.fillRect(LANES_LEFT_PX, yOf(lane) - LANE_PX / 2 + 1, lanesPx(), LANE_PX - 2);
      context.fillStyle = "#93a2b7";
      context.fillText(name, 14, yOf(lane));
    });
    const step = TICK_SECONDS.find((seconds) => (seconds / duration) * lanesPx() > 70) ?? duration;
    context.textAlign = "center";
    for (let time = Math.ceil(recording.first / step) * step; time <= recording.last; time += step) {
      context.fillText(clock(time), xOf(time), bottom + 12);
      context.fillRect(Math.round(xOf(time)), bottom, 1, 4);
    }
    const missing = recording.missing.map((stretch) => ({ kind: "missing", end: recording.last, ...stretch }));
    for (const { kind, time, end } of [...recording.gaps, ...missing]) {
      if (end < recording.first || time > recording.last) continue;
      const width = Math.max(2, xOf(end) - xOf(time));
      context.fillStyle = `${GAP_COLORS[kind]}40`;
      context.fillRect(xOf(time), LANES_TOP_PX, width, bottom - LANES_TOP_PX);
      context.fillStyle = GAP_COLORS[kind];
      if (width > 44) context.fillText(kind, xOf(time) + width / 2, yOf(0));
    }
    for (const moment of moments) drawMark(context, moment);
    draw();
  }

  function drawMark(context, { time, lane, side, verb }) {
    const [x, y] = [Math.round(xOf(time)), yOf(lane)];
    if (lane === 0) {
      context.fillStyle = "#ffc857";
      traceSymbol(context, {}, x, y, 0, 1.2);
      context.fill();
      return;
    }
    // Friendly marks sit high and hostile ones low, so that in a crowd neither hides the other.
    const [top, height] = { FRIENDLY: [-7, 8], HOSTILE: [-1, 8] }[side] ?? [-5, 10];
    context.fillStyle = GAP_COLORS[verb.toLowerCase()] ?? sideColor(side);
    context.globalAlpha = moments.length > 2000 ? 0.45 : 0.9;
    context.fillRect(x - 1, y + top, 2, height);
    context.globalAlpha = 1;
  }

  function draw() {
    const context = blankContext(canvas, canvas.clientWidth, canvas.clientHeight);
    context.drawImage(still, 0, 0, canvas.clientWidth, canvas.clientHeight);
    context.fillStyle = context.strokeStyle = "#fff";
    context.fillRect(xOf(state.time) - 0.5, 0, 1, bottom);
    if (state.moment) context.strokeRect(xOf(state.moment.time) - 4, yOf(state.moment.lane) - 8, 8, 16);
  }

  function momentAt({ offsetX, offsetY }) {
    const lane = Math.floor((offsetY - LANES_TOP_PX) / LANE_PX);
    let [nearest, reach] = [null, 7];
    for (const moment of moments) {
      const distance = moment.lane === lane ? Math.abs(xOf(moment.time) - offsetX) : Infinity;
      if (distance < reach) [nearest, reach] = [moment, distance];
    }
    return nearest;
  }

  canvas.onclick = (click) => {
    const moment = momentAt(click);
    if (moment) actions.pickMoment(moment);
    else actions.seek(recording.first + ((click.offsetX - LANES_LEFT_PX) / lanesPx()) * duration);
  };
  canvas.onmousemove = (move) => (canvas.title = momentAt(move)?.text ?? "");
  new ResizeObserver(drawStill).observe(canvas);
  drawStill();
  return { draw };
}
