// The map. Leaflet moves the view and shows the scale; two canvases hold the whole tracks and the present moment.

const WORLD_PX = 256;
const TRACK_POINT_BUDGET = 60_000;
const CROWD = 1500;
const LABELLED_LIMIT = 150;
const TRAIL_POINT_LIMIT = 60;
const SHOT_LIMIT = 400;
const SHOT_LINGER_SECONDS = 8;

function makeMap(recording, state, actions) {
  const { points, project, entities } = recording;
  const map = L.map("map", {
    attributionControl: false,
    zoomControl: false,
    zoomAnimation: false,
    zoomSnap: 0,
    keyboard: false,
    minZoom: 1,
    maxZoom: 21,
  });
  L.control.zoom({ position: "topright" }).addTo(map);
  const [whole, present] = [element("canvas"), element("canvas")];
  map.getPane("overlayPane").append(whole, present);
  const trailSeconds = clamp((recording.last - recording.first) / 8, 20, 180);
  const longestShotSeconds = recording.engagements.reduce((most, s) => Math.max(most, (s.impactTime ?? 0) - s.time), 0);
  let [view, shown, scale, hovered] = [null, [], null, null];

  const screen = ({ x, y }) => [x * view.scale - view.left, y * view.scale - view.top];
  const isVisible = (x, y) => x > -20 && y > -20 && x < view.width + 20 && y < view.height + 20;
  const isWanted = (entity) => !state.hidden.has(entity.group) && !state.hidden.has(`@${entity.station}`);
  const isShotWanted = ({ shooter, stations }) =>
    !state.hidden.has(shooter?.side) && stations.some((station) => !state.hidden.has(`@${station}`));
  const latLng = ({ x, y }) => [project.latitude(y), project.longitude(x)];

  function fit(places, options) {
    if (places.length) map.fitBounds(L.latLngBounds(places.map(latLng)), { animate: false, maxZoom: 16, ...options });
    else map.setView([0, 0], 2);
  }

  function fitAll() {
    const units = entities.filter((entity) => !entity.isMunition && entity.pointCount);
    const [low, high] = [
      { x: Infinity, y: Infinity },
      { x: -Infinity, y: -Infinity },
    ];
    for (const { start, end } of units.length ? units : entities) {
      for (let point = start; point < end; point++) {
        [low.x, high.x] = [Math.min(low.x, points.x[point]), Math.max(high.x, points.x[point])];
        [low.y, high.y] = [Math.min(low.y, points.y[point]), Math.max(high.y, points.y[point])];
      }
    }
    fit(low.x <= high.x ? [low, high] : [], { padding: [70, 55] });
  }

  function traceTrack(context, start, end, stride) {
    let [lastX, lastY] = [NaN, NaN];
    context.beginPath();
    for (let point = start; point < end + stride - 1; point += stride) {
      const at = Math.min(point, end - 1);
      const [x, y] = [points.x[at] * view.scale - view.left, points.y[at] * view.scale - view.top];
      if (Math.abs(x - lastX) + Math.abs(y - lastY) < 2) continue;
      context.lineTo((lastX = x), (lastY = y));
    }
  }

  function isTrackVisible(entity) {
    entity.box ??= [points.x, points.y].flatMap((axis) => {
      const values = axis.subarray(entity.start, entity.end);
      return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
    });
    const [[left, top], [right, bottom]] = [0, 1].map((end) => screen({ x: entity.box[end], y: entity.box[2 + end] }));
    return right >= 0 && bottom >= 0 && left <= view.width && top <= view.height;
  }

  function drawWhole() {
    const { x: width, y: height } = map.getSize();
    const { x: left, y: top } = map.getPixelBounds().min;
    view = { width, height, left, top, scale: WORLD_PX * 2 ** map.getZoom() };
    for (const canvas of [whole, present]) {
      L.DomUtil.setPosition(canvas, map.containerPointToLayerPoint([0, 0]));
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    }
    const context = blankContext(whole, width, height);
    drawGrid(context, view, project);
    const tracks = entities.filter((entity) => !entity.isMunition && isWanted(entity) && isTrackVisible(entity));
    const stride = Math.ceil(sum(tracks.map((entity) => entity.pointCount)) / TRACK_POINT_BUDGET);
    Object.assign(context, { lineWidth: 1, globalAlpha: clamp(2 / Math.sqrt(tracks.length), 0.05, 0.3) });
    for (const entity of state.hidden.has("tracks") ? [] : tracks) {
      context.strokeStyle = entity.color;
      traceTrack(context, entity.start, entity.end, tracks.length > 50 ? stride : 1);
      context.stroke();
    }
    context.globalAlpha = 1;
    drawPresent();
  }

  function drawPresent() {
    const context = blankContext(present, view.width, view.height);
    shown = [];
    for (const entity of entities) {
      const place = isWanted(entity) && recording.locate(entity, state.time);
      if (!place) continue;
      const [x, y] = screen(place);
      if (isVisible(x, y)) shown.push({ entity, x, y, point: place.point });
    }
    if (state.entity) {
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 1.2, globalAlpha: 0.55 });
      traceTrack(context, state.entity.start, state.entity.end, 1);
      context.stroke();
    }
    if (shown.length <= CROWD) shown.forEach((item) => drawTrail(context, item));
    if (!state.hidden.has("shots")) drawShots(context);
    context.globalAlpha = 1;
    shown.forEach((item) => drawEntity(context, item));
    drawNames(context);
    byId("map").dataset.shown = shown.length;
  }

  function drawTrail(context, { entity, x, y, point }) {
    const first = bisect(entity.start, point, (place) => points.time[place] >= state.time - trailSeconds);
    if (state.time - points.time[point] > trailSeconds) return;
    const isFew = shown.length <= LABELLED_LIMIT;
    Object.assign(context, { strokeStyle: entity.color, globalAlpha: isFew ? 0.85 : 0.5 });
    context.lineWidth = entity.isMunition || !isFew ? 1 : 1.8;
    traceTrack(context, first, point + 1, isFew ? 1 : Math.ceil((point + 1 - first) / TRAIL_POINT_LIMIT));
    context.lineTo(x, y);
    context.stroke();
  }

  function drawEntity(context, { entity, x, y, point }) {
    const isDead = state.time >= entity.killed && !entity.isMunition;
    const size = shown.length <= LABELLED_LIMIT ? 1 : 0.6;
    context.fillStyle = context.strokeStyle = entity.color;
    if (shown.length > CROWD) {
      context.globalAlpha = isDead ? 0.35 : 1;
      context.fillRect(Math.round(x) - 1, Math.round(y) - 1, 3, 3);
    } else if (isDead) {
      context.lineWidth = 2 * size;
      strokeCross(context, x, y, 4.5 * size);
    } else {
      traceSymbol(context, entity, x, y, points.heading[point], size);
      Object.assign(context, { strokeStyle: "#0d131b", lineWidth: 2 });
      if (size === 1) context.stroke();
      context.fill();
    }
  }

  function drawShots(context) {
    const shots = recording.engagements;
    const begun = bisect(0, shots.length, (place) => shots[place].time > state.time);
    const oldest = state.time - longestShotSeconds - SHOT_LINGER_SECONDS;
    for (let place = begun - 1, drawn = 0; place >= 0 && shots[place].time >= oldest && drawn < SHOT_LIMIT; place--) {
      const shot = shots[place];
      const age = state.time - (shot.impactTime ?? shot.time);
      if (age > SHOT_LINGER_SECONDS || !isShotWanted(shot)) continue;
      drawShot(
        context,
        shot,
        clamp(1 - age / SHOT_LINGER_SECONDS, 0.25, 1) * (shown.length > LABELLED_LIMIT ? 0.7 : 1),
      );
      drawn++;
    }
    if (state.shot) drawShot(context, state.shot, 1, true);
  }

  function drawShot(context, shot, opacity, isChosen = false) {
    const color = shot.friendlyFire ? "#ff5ce1" : "#ffc857";
    Object.assign(context, {
      strokeStyle: color,
      fillStyle: color,
      globalAlpha: opacity,
      lineWidth: isChosen ? 2.2 : 1.2,
    });
    const [from, to] = [shot.from, shot.to].map((place) => place && screen(place));
    const hasLanded = isChosen || state.time >= shot.impactTime;
    if (from && to) {
      const share = hasLanded ? 1 : (state.time - shot.time) / (shot.impactTime - shot.time);
      context.setLineDash(hasLanded ? [] : [5, 4]);
      strokeLine(context, ...from, from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share);
      context.setLineDash([]);
    } else if (from) {
      traceCircle(context, ...from, 8);
      context.stroke();
    }
    if (to && hasLanded) {
      traceCircle(context, ...to, { KILL: 9, HIT: 6 }[shot.outcome] ?? 3);
      context.stroke();
      context.globalAlpha *= 0.35;
      if (["KILL", "HIT"].includes(shot.outcome)) context.fill();
    }
  }

  function drawNames(context) {
    const isPicked = ({ entity }) => entity === state.entity || entity === hovered;
    const units = shown.filter((item) => !item.entity.isMunition && !isPicked(item));
    const picked = shown.filter(isPicked);
    Object.assign(context, { strokeStyle: "#fff", lineWidth: 1.2, globalAlpha: 1 });
    for (const { x, y } of picked) {
      traceCircle(context, x, y, 12);
      context.stroke();
    }
    const label =
      (color, gap) =>
      ({ entity, x, y }) => ({ text: entity.name.slice(0, 40), x, y, gap, color });
    const others = units.length <= LABELLED_LIMIT ? units.map(label("#b7c3d4", 11)) : [];
    drawLabels(context, [...picked.map(label("#fff", 16)), ...others], view.width);
  }

  function entityAt({ x, y }) {
    let [nearest, reach] = [null, 14];
    for (const item of shown) {
      const distance = Math.hypot(item.x - x, item.y - y);
      if (distance < reach) [nearest, reach] = [item.entity, distance];
    }
    return nearest;
  }

  fitAll();
  addFitButton(map, fitAll);
  map.on("moveend", drawWhole);
  map.on("click", ({ containerPoint }) => entityAt(containerPoint) && actions.pickEntity(entityAt(containerPoint)));
  map.on("mousemove", ({ containerPoint }) => {
    if (hovered === (hovered = entityAt(containerPoint))) return;
    byId("map").style.cursor = hovered ? "pointer" : "";
    actions.redraw();
  });
  drawWhole();

  return {
    drawWhole,
    drawPresent,
    setUnits(units) {
      scale?.remove();
      scale = (units === "metric" ? L.control.scale({ imperial: false }) : new NauticalScale()).setPosition(
        "bottomright",
      );
      scale.addTo(map);
    },
    /** Moves the view only if it must. */
    reveal(...places) {
      places = places.filter(Boolean);
      const isInside = ([x, y]) => x > 30 && y > 30 && x < view.width - 30 && y < view.height - 30;
      if (!places.map(screen).every(isInside)) fit(places, { maxZoom: map.getZoom(), padding: [60, 60] });
    },
    closeIn(...places) {
      if (places.some(Boolean)) fit(places.filter(Boolean), { padding: [140, 110], maxZoom: 15 });
    },
  };
}

const NauticalScale = L.Control.Scale.extend({
  options: { metric: false },
  _updateImperial(mostMetres) {
    const [name, metres] = mostMetres >= 1852 ? ["NM", 1852] : ["ft", 0.3048];
    const length = this._getRoundNum(mostMetres / metres);
    this._updateScale(this._iScale, `${length} ${name}`, (length * metres) / mostMetres);
  },
});

function addFitButton(map, fitAll) {
  const button = element("a", { href: "#", title: "Show everything", role: "button" }, "▣");
  const control = Object.assign(L.control({ position: "topright" }), {
    onAdd: () => element("div", { className: "leaflet-bar" }, button),
  });
  L.DomEvent.disableClickPropagation(button).on(button, "click", L.DomEvent.preventDefault).on(button, "click", fitAll);
  control.addTo(map);
}
