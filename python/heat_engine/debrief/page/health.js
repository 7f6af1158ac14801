// The heading, and what the page says of the recording itself and of its own limits.

const FOLDED_LETTERS = 200;
const NOTICE_LIMIT = 3;

function verdictOf({ fault, hasLosses, missing, gaps }) {
  if (fault || missing.some((stretch) => !stretch.isInOtherParts)) return ["bad", "Recording incomplete"];
  if (hasLosses) return ["bad", "Data was lost"];
  if (missing.length) return ["warn", "Part of a recording"];
  const outages = gaps.filter((gap) => gap.kind === "outage").length;
  return outages ? ["warn", plural(outages, "outage")] : ["good", "Nothing lost"];
}

function missingText({ station, time, end, isInOtherParts }) {
  const when = `from ${clock(time)} to ${end === undefined ? "the end of its session" : clock(end)}`;
  return `Station ${station} has no data ${when}${isInOtherParts ? ": that is in other parts of the recording" : ""}.`;
}

/** What the page leaves out of the recording, each as a sentence. */
function omissionsOf({ thinning, totals, selection, entities, events, engagements, stations, first, last }) {
  const part = (shown, total, what) => shown < total && `${count(shown)} of ${count(total)} ${what}`;
  const parts = [
    part(entities.length, totals.entities, "entities"),
    part(engagements.length, totals.engagements, "engagements"),
    part(events.length, sum(Object.values(totals.events)), "events"),
  ].filter(Boolean);
  const only = [
    selection.isWindow && `${clock(first)} to ${clock(last)}`,
    selection.entities?.join(", "),
    selection.sides?.map(words).join(", "),
    selection.isSomeStations && `station ${stations.join(", ")}`,
  ].filter(Boolean);
  return [
    only.length && `Only a selection is shown: ${only.join("; ")}.`,
    thinning.intervalMs && `Tracks are thinned to one point every ${thinning.intervalMs / 1000} s.`,
    parts.length && `There is room for ${parts.join(", ")}. The totals count all.`,
  ].filter(Boolean);
}

function showHeading(recording) {
  const { sessions, totals, files, first, last } = recording;
  const distinct = (name) => [...new Set(sessions.map((session) => session[name]).filter(Boolean))].join(", ");
  const title = distinct("mission") || files[0].replace(/\.mcap$/i, "") + (files.length > 1 ? " and others" : "");
  const { day, time } = utc(recording.originMs, first);
  const stations = recording.stations.length > 3 ? plural(recording.stations.length, "station") : distinct("station");
  document.title = `Debrief: ${title}`;
  byId("title").textContent = title;
  byId("subtitle").textContent = [`${day} ${time}`, distinct("source"), stations].filter(Boolean).join("  ·  ");
  const { KILL: kills = 0, HIT: hits = 0 } = totals.outcomes;
  const figures = [
    ["Duration", clock(last - first)],
    ["Units", count(totals.units)],
    ["Shots", count(totals.shots)],
  ];
  // A cockpit sees its shots leave and never learns what they hit.
  if (totals.engagements > (totals.outcomes.UNKNOWN ?? 0))
    figures.push(["Hits", count(hits + kills)], ["Kills", count(kills)]);
  if (figures.length > 3 || totals.friendlyFire) {
    figures.push(["Friendly fire", count(totals.friendlyFire), totals.friendlyFire ? "bad" : ""]);
  }
  for (const [name, value, className = ""] of figures) {
    byId("totals").append(element("div", {}, element("dt", {}, name), element("dd", { className }, value)));
  }
  const [className, textContent] = verdictOf(recording);
  Object.assign(byId("verdict"), { className, textContent });
  const notices = recording.points.x.length ? [] : ["No positions were recorded."];
  notices.push(...recording.missing.slice(0, NOTICE_LIMIT).map(missingText));
  if (recording.missing.length > NOTICE_LIMIT) notices.push("Health lists more that is missing.");
  byId("notices").append(...[...notices, ...omissionsOf(recording)].map((text) => element("p", {}, text)));
}

/** A long text shows only its beginning until it is clicked. */
function folded(text) {
  if (text.length <= FOLDED_LETTERS) return span("", text);
  const cut = text.lastIndexOf(" ", FOLDED_LETTERS) + 1 || FOLDED_LETTERS;
  return element("details", {}, element("summary", {}, text.slice(0, cut)), text.slice(cut));
}

function showHealth(recording) {
  const { sessions, fault, missing, gaps, notes, thinning, totals } = recording;
  const at = (station, text) => (recording.stations.length > 1 ? `${station}: ${text}` : text);
  const counters = (name) =>
    sessions.flatMap((session) =>
      Object.entries(session[name]).map(([what, n]) => [count(n), at(session.station, what)]),
    );
  const section = (title, lines, className = "") => {
    const items = lines.map((line) => element("li", {}, ...[line].flat().map(folded)));
    if (items.length) byId("health").append(element("h3", {}, title), element("ul", { className }, ...items));
  };
  const faults = fault ? [`Not all of the recording could be read: ${fault}.`] : [];
  const losses = [...faults, ...missing.map(missingText), ...counters("losses")];
  section(
    "Lost",
    losses.length ? losses : ["Nothing: every file is whole, and no loss was counted."],
    losses.length ? "bad" : "good",
  );
  const outages = gaps.filter((gap) => gap.kind === "outage");
  const outageText = (gap) => `no data for ${clock(gap.end - gap.time)}${gap.cause ? `: ${gap.cause}` : ""}`;
  section(
    "Outages",
    outages.map((gap) => [clock(gap.time), at(gap.station, outageText(gap))]),
    "warn",
  );
  const unplaced = recording.entities.filter((entity) => !entity.pointCount).length;
  const uncaptured = [
    ...new Set(sessions.flatMap((session) => session.notCaptured.map((text) => at(session.station, text)))),
    ...(unplaced ? [`The position of ${plural(unplaced, "entity", "entities")}.`] : []),
  ];
  section("Not captured", uncaptured.length ? uncaptured : ["The sources named nothing that they could not supply."]);
  section("Counted, and no loss", counters("counts"));
  const points = `It holds ${plural(thinning.kept, "position")}${thinning.intervalMs ? ` of ${count(thinning.seen)}` : ""}.`;
  section("This page", [...omissionsOf(recording), points]);
  const described = ({ station, source, mission, user }) => [station, source, mission, user].filter(Boolean).join(", ");
  section(
    "Capture sessions",
    sessions.map((session) => [clock(session.start), described(session)]),
  );
  section(
    "Events",
    Object.entries(totals.events).map(([verb, n]) => [count(n), words(verb)]),
  );
  const more = recording.noteCount - notes.length;
  section("Notes", [
    ...notes.map(({ time, station, kind, text }) => [clock(time), at(station, `${kind}: ${text}`)]),
    ...(more ? [`And ${count(more)} more, which heat info --json shows.`] : []),
  ]);
  section("Files", recording.files);
}
