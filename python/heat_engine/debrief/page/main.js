// Holds what is chosen and what time it is, and ties the parts of the page to that.

const RATES = [0.25, 1, 2, 5, 10, 30, 60, 300];
const WHOLE_PLAY_SECONDS = 90;

/** Whom an instructor would look at first: a trainee, or else whoever fired most, or else the longest track. */
function leadingEntity({ entities, engagements }) {
  const shots = new Map();
  for (const { shooter } of engagements) shots.set(shooter?.entity, (shots.get(shooter?.entity) ?? 0) + 1);
  const rank = (entity, place) => [
    !!entity.pointCount,
    !entity.isMunition,
    !!entity.operator,
    shots.get(place) ?? 0,
    entity.pointCount,
  ];
  const ranked = entities.map((entity, place) => ({ entity, rank: rank(entity, place) }));
  const better = (one, other) => one.rank.map((value, place) => value - other.rank[place]).find(Boolean) ?? 0;
  return ranked.length ? ranked.reduce((best, next) => (better(next, best) > 0 ? next : best)).entity : null;
}

function showLegend(recording, state, redraw) {
  const toggle = (key, ...label) => {
    const button = element("button", { type: "button", ariaPressed: "true", title: "Show or hide" }, ...label);
    button.onclick = () => {
      if (!state.hidden.delete(key)) state.hidden.add(key);
      button.ariaPressed = String(!state.hidden.has(key));
      redraw();
    };
    byId("legend").append(button);
  };
  for (const [side, units] of Object.entries(recording.totals.unitsBySide).sort())
    toggle(side, sideDot(side), `${words(side)} `, span("quiet", count(units)));
  toggle("tracks", "Whole tracks");
  if (recording.engagements.length) toggle("shots", "Shots");
  if (recording.stations.length > 1) recording.stations.forEach((station) => toggle(`@${station}`, station));
}

function start(recording) {
  const { first, last, entities } = recording;
  const moments = momentsOf(recording);
  const entity = leadingEntity(recording);
  const opening = entity?.pointCount ? Math.max(recording.points.time[entity.start], entity.first) : first;
  const state = {
    time: clamp(opening, first, last),
    entity,
    shot: null,
    moment: null,
    units: "metric",
    hidden: new Set(),
  };
  let [playedAt, isDrawDue, tab] = [null, false, null];

  const actions = {
    redraw() {
      if (!isDrawDue) requestAnimationFrame(draw);
      isDrawDue = true;
    },
    seek(time) {
      choose({ time, shot: null, moment: null });
    },
    pickEntity(entity) {
      choose({ entity });
    },
    findEntity(entity) {
      const time = clamp(state.time, entity.first, entity.removed ?? last);
      choose({ entity, time });
      map.reveal(recording.locate(entity, time, true));
    },
    pickShot(shot) {
      play(false);
      choose({
        shot,
        moment: null,
        time: shot.impactTime ?? shot.time,
        entity: entities[shot.shooter?.entity] ?? state.entity,
      });
      map.closeIn(shot.from, shot.to);
    },
    pickMoment(moment) {
      play(false);
      choose({ moment, shot: null, time: moment.time, entity: entities[moment.entity] ?? state.entity });
      map.reveal(recording.locate(entities[moment.entity], moment.time, true));
    },
  };

  showHeading(recording);
  showHealth(recording);
  const map = makeMap(recording, state, actions);
  const timeline = makeTimeline(recording, moments, state, actions);
  const chart = makeChart(recording, state, actions);
  const lists = makeLists(recording, moments, state, actions);
  showLegend(recording, state, map.drawWhole);

  function choose(choice) {
    const isAnotherEntity = "entity" in choice && choice.entity !== state.entity;
    Object.assign(state, choice);
    state.time = clamp(state.time, first, last);
    if (isAnotherEntity) chart.show();
    lists[tab]?.showChosen();
    actions.redraw();
  }

  function draw() {
    isDrawDue = false;
    if (playedAt !== null) {
      const now = performance.now();
      state.time = Math.min(last, state.time + ((now - playedAt) / 1000) * byId("rate").value);
      playedAt = now;
      if (state.time < last) actions.redraw();
      else play(false);
    }
    const latest = moments[bisect(0, moments.length, (place) => moments[place].time > state.time) - 1];
    const { shot } = state;
    const shotText =
      shot && `${shot.shooter?.name ?? "Unknown"} → ${shot.target?.name ?? "no target"}: ${words(shot.outcome)}`;
    byId("caption").textContent = shotText ?? state.moment?.text ?? (state.time - latest?.time < 5 ? latest.text : "");
    byId("clock").textContent = clock(state.time, true);
    byId("utc").textContent = utc(recording.originMs, state.time).time;
    byId("slider").value = state.time;
    map.drawPresent();
    timeline.draw();
    chart.draw();
  }

  function play(isOn) {
    if (isOn) actions.seek(state.time < last ? state.time : first);
    playedAt = isOn ? performance.now() : null;
    byId("play").textContent = isOn ? "Pause" : "Play";
  }

  /** Goes through the events that the filter lets by. */
  function step(direction) {
    const wanted = new Set(lists.events.matching());
    const listed = moments.filter((moment) => wanted.has(moment));
    const later = bisect(0, listed.length, (place) => listed[place].time >= state.time);
    const here = listed.indexOf(state.moment);
    const moment = listed[here >= 0 ? here + direction : later - (direction < 0)];
    if (moment) actions.pickMoment(moment);
  }

  function openTab(name) {
    tab = name;
    for (const button of document.querySelectorAll("[data-tab]")) {
      button.ariaSelected = String(button.dataset.tab === name);
      byId(button.dataset.tab).hidden = button.dataset.tab !== name;
    }
    byId("search").hidden = !lists[name];
    lists[name]?.showChosen();
  }

  function setUnits() {
    state.units = byId("units").value;
    map.setUnits(state.units);
    chart.show();
    lists[tab]?.draw();
  }

  const usualRate = RATES.find((rate) => rate >= 1 && (last - first) / rate <= WHOLE_PLAY_SECONDS) ?? RATES.at(-1);
  byId("rate").append(
    ...RATES.map((value) => element("option", { value, selected: value === usualRate }, `${value}×`)),
  );
  Object.assign(byId("slider"), { min: first, max: last, oninput: () => actions.seek(Number(byId("slider").value)) });
  byId("play").onclick = () => play(playedAt === null);
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("units").onchange = setUnits;
  byId("verdict").onclick = () => openTab("health");
  byId("search").oninput = () => Object.values(lists).forEach((list) => list.filter(byId("search").value));
  document.querySelectorAll("[data-tab]").forEach((button) => (button.onclick = () => openTab(button.dataset.tab)));
  document.onkeydown = (press) => {
    const isTaken = press.target.matches(press.key === " " ? "button, select, #search" : "input, select");
    const button = { " ": "play", ArrowLeft: "previous", ArrowRight: "next" }[press.key];
    if (!button || isTaken || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    byId(button).click();
  };
  openTab(recording.engagements.length ? "engagements" : moments.length ? "events" : "entities");
  setUnits();
  draw();
  byId("loading").remove();
}

loadRecording()
  .then(start)
  .catch((error) => {
    byId("loading").textContent = `This debrief cannot be opened: ${error.message}`;
    throw error;
  });
