// One entity's altitude and speed over time.

const EARTH_RADIUS_M = 6_371_000;
// A simulator's frames and the ticks do not line up, so a speed from neighbouring positions would be mostly jitter.
const SMOOTHING_SECONDS = 2.5;

/** The speeds that were recorded or, if there are none, those that follow from the positions. */
function speedsOf({ start, end }, points) {
  const recorded = Array.from(points.speed.subarray(start, end));
  if (recorded.some(Number.isFinite)) return { label: "Speed", values: recorded };
  const values = recorded.map((_, place) => {
    const time = points.time[start + place];
    const from = Math.max(start, bisect(start, end, (point) => points.time[point] >= time - SMOOTHING_SECONDS) - 1);
    const to = bisect(start, end - 1, (point) => points.time[point] > time + SMOOTHING_SECONDS);
    const north = points.latitude[to] - points.latitude[from];
    const east = (points.x[to] - points.x[from]) * 360 * Math.cos(points.latitude[to] * RADIANS);
    return (Math.hypot(north, east) * RADIANS * EARTH_RADIUS_M) / (points.time[to] - points.time[from]);
  });
  return { label: "Speed from positions", values };
}

function makeChart(recording, state, actions) {
  const [frame, now] = [byId("chart"), element("div", { className: "now" })];
  const size = () => ({ width: frame.clientWidth, height: frame.clientHeight - 30 });
  let [plot, isHovered] = [null, false];

  function show() {
    const { entity } = state;
    plot?.destroy();
    plot = null;
    const facts = entity
      ? [
          entity.type,
          entity.operator && `operator ${shortUser(entity.operator)}`,
          recording.stations.length > 1 && entity.station,
        ]
      : [];
    byId("profile-name").replaceChildren(...(entity ? [sideDot(entity.side), entity.name] : ["Altitude and speed"]));
    byId("profile-facts").textContent = facts.filter((fact) => fact && fact !== entity.name).join(" · ");
    frame.replaceChildren();
    if (entity?.pointCount) build(entity);
    else frame.append(element("p", { className: "remark" }, "No positions were recorded."));
  }

  function build(entity) {
    const { points } = recording;
    const speeds = speedsOf(entity, points);
    const lines = [
      {
        scale: "altitude",
        label: "Altitude",
        values: points.altitude.subarray(entity.start, entity.end),
        stroke: "#7fd1ff",
      },
      { scale: "speed", ...speeds, stroke: "#ffc857" },
    ].map((line) => ({ ...line, unit: UNITS[state.units][line.scale][0], factor: UNITS[state.units][line.scale][1] }));
    const axis = {
      stroke: "#93a2b7",
      grid: { stroke: "#ffffff0d", width: 1 },
      ticks: { show: false },
      font: "11px sans-serif",
    };
    // Altitude keeps to the upper part and speed starts from 0, so that two steady lines do not hide each other.
    const altitude = {
      range: (_, low, high) => [low - Math.max(20, (high - low) / 4), high + Math.max(5, (high - low) / 12)],
    };
    const speed = { range: (_, low, high) => [0, Math.max(5, high * (low > high / 2 ? 2 : 1.25))] };
    const options = {
      ...size(),
      padding: [12, 4, 0, 4],
      cursor: { y: false, drag: { x: false } },
      scales: { x: { time: false }, altitude, speed },
      series: [
        { label: "Time", value: (_, time) => (time == null ? "–" : clock(time, true)) },
        ...lines.map(({ scale, label, stroke, unit }) => ({
          scale,
          label,
          stroke,
          width: 1.5,
          points: { show: entity.pointCount < 3 },
          value: (_, value) => (value == null ? "–" : `${count(value)} ${unit}`),
        })),
      ],
      axes: [
        { ...axis, size: 26, space: 70, incrs: TICK_SECONDS, values: (_, times) => times.map((time) => clock(time)) },
        ...lines.map(({ scale, stroke, unit, values }, place) => ({
          ...axis,
          show: values.some(Number.isFinite),
          scale,
          stroke,
          size: 68,
          side: place ? 1 : 3,
          grid: { ...axis.grid, show: !place },
          values: (_, values) => values.map((value) => `${value.toLocaleString("en-US")} ${unit}`),
        })),
      ],
      hooks: { ready: [draw], setSize: [draw] },
    };
    const values = lines.map((line) => Array.from(line.values, (v) => (Number.isFinite(v) ? v * line.factor : null)));
    plot = new uPlot(options, [Array.from(points.time.subarray(entity.start, entity.end)), ...values], frame);
    plot.over.append(now);
    plot.over.addEventListener("click", (click) => actions.seek(plot.posToVal(click.offsetX, "x")));
    plot.over.addEventListener("mouseenter", () => (isHovered = true));
    plot.over.addEventListener("mouseleave", () => {
      isHovered = false;
      actions.redraw();
    });
  }

  function draw() {
    if (plot?.status !== 1) return;
    const { min, max } = plot.scales.x;
    now.hidden = !(state.time >= min && state.time <= max);
    now.style.left = `${plot.valToPos(state.time, "x")}px`;
    if (!isHovered) plot.setLegend({ idx: plot.valToIdx(state.time) });
  }

  new ResizeObserver(() => plot?.setSize(size())).observe(frame);
  return { show, draw };
}
