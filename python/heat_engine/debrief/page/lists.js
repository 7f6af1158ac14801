// The tables of engagements, events and entities. Only the rows in view exist, so any length scrolls smoothly.

const ROW_PX = 27;
const SPARE_ROWS = 10;
const [CELL_PADDING_PX, DOT_PX, TEXT_LIMIT_PX] = [14, 14, 170];
const MEASURED_TEXT_LIMIT = 50;
const OUTCOME_TONES = { KILL: "bad", HIT: "warn", INTERCEPT: "good" };

/** A width that shows the longest of these texts whole, within reason. `extraPx` is for a side's dot. */
function widthFor(title, texts, extraPx = 0) {
  const context = element("canvas").getContext("2d");
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  context.font = `${fontSize} ${fontFamily}`;
  const distinct = [...new Set(texts)].filter(Boolean).sort((one, other) => other.length - one.length);
  const widths = distinct.slice(0, MEASURED_TEXT_LIMIT).map((text) => context.measureText(text).width + extraPx);
  const widest = Math.max(context.measureText(title).width, ...widths);
  return `${Math.ceil(Math.min(widest, TEXT_LIMIT_PX)) + CELL_PADDING_PX}px`;
}

/** A column has a `title`, a `width`, the `text` of an item, and perhaps its `value` to sort by and its own `cell`. */
function makeList(id, items, columns, { pick, isChosen, whenEmpty }) {
  const [panel, body, remark] = [byId(id), element("tbody"), element("p", { className: "remark" })];
  let [rows, query, order] = [items, "", null];
  const heads = columns.map((column) => {
    const head = element(
      "th",
      { className: column.className ?? "", onclick: () => sortBy(column, head) },
      column.title,
    );
    head.style.width = column.width ?? "";
    return head;
  });
  panel.append(element("table", {}, element("thead", {}, element("tr", {}, ...heads)), body), remark);

  function sortBy(column, head) {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    heads.forEach((other) => (other.ariaSort = other === head ? (order.sign > 0 ? "ascending" : "descending") : null));
    arrange();
  }

  function arrange() {
    const matches = (item) => columns.some((column) => column.text(item)?.toLowerCase().includes(query));
    rows = query ? items.filter(matches) : [...items];
    if (order) {
      const collator = new Intl.Collator("en", { numeric: true });
      const { value, text } = order.column;
      const compare = value
        ? (one, other) => (value(one) ?? -1) - (value(other) ?? -1)
        : (one, other) => collator.compare(text(one) ?? "", text(other) ?? "");
      rows.sort((one, other) => order.sign * compare(one, other));
    }
    panel.scrollTop = 0;
    draw();
  }

  function spacer(rowCount) {
    const row = element("tr");
    row.style.height = `${rowCount * ROW_PX}px`;
    return row;
  }

  function rowOf(item) {
    const cells = columns.map(({ className = "", text, cell }) =>
      element("td", { className, title: text(item) ?? "" }, ...(cell?.(item) ?? [text(item) ?? span("quiet", "–")])),
    );
    return element("tr", { className: isChosen(item) ? "row chosen" : "row", onclick: () => pick(item) }, ...cells);
  }

  function draw() {
    if (panel.hidden) return;
    const first = clamp(Math.floor(panel.scrollTop / ROW_PX) - SPARE_ROWS, 0, rows.length);
    const end = Math.min(rows.length, first + Math.ceil(panel.clientHeight / ROW_PX) + 2 * SPARE_ROWS);
    body.replaceChildren(spacer(first), ...rows.slice(first, end).map(rowOf), spacer(rows.length - end));
    remark.hidden = rows.length > 0;
    remark.textContent = items.length ? "Nothing matches the filter." : whenEmpty;
  }

  panel.style.overflowAnchor = "none";
  panel.onscroll = draw;
  new ResizeObserver(draw).observe(panel);
  return {
    draw,
    filter(text) {
      if (query !== (query = text.trim().toLowerCase())) arrange();
    },
    matching: () => (query ? rows : items),
    showChosen() {
      const top = rows.findIndex(isChosen) * ROW_PX;
      const isInView = top >= panel.scrollTop && top + 2 * ROW_PX <= panel.scrollTop + panel.clientHeight;
      draw();
      if (top >= 0 && !isInView) panel.scrollTop = top - panel.clientHeight / 2;
    },
  };
}

function makeLists(recording, moments, state, actions) {
  const timeWidth = recording.last >= 3600 ? "78px" : "64px";
  const time = { title: "Time", width: timeWidth, text: (item) => clock(item.time, true), value: (item) => item.time };
  const station = (text) => (recording.stations.length > 1 ? [{ title: "Station", text }] : []);
  const fitted = (title, text, extraPx) => ({
    title,
    text,
    width: widthFor(title, recording.engagements.map(text), extraPx),
  });
  const party = (title, who, text) => ({
    ...fitted(title, text, DOT_PX),
    cell: (shot) => who(shot) && [sideDot(who(shot).side), text(shot)],
  });
  const measure = (title, width, value, format) => ({
    title,
    width,
    value,
    className: "number",
    text: (item) => (value(item) == null ? null : format(value(item))),
  });
  const targetText = ({ target, victims }) => {
    const others = victims.filter((name) => name !== target?.name);
    return target && target.name + (others.length ? ` (hit ${others.join(", ")})` : "");
  };
  const hasFriendlyFire = recording.totals.friendlyFire > 0;
  const operator = {
    title: "Operator",
    width: "76px",
    text: (shot) => shot.operator,
    cell: (shot) => [shortUser(shot.operator)],
  };
  const engagements = [
    time,
    party(
      "Shooter",
      (shot) => shot.shooter,
      (shot) => shot.shooter?.name,
    ),
    ...(recording.engagements.some((shot) => shot.operator) ? [operator] : []),
    party("Target", (shot) => shot.target, targetText),
    fitted("Weapon", (shot) => shot.weapon),
    measure(
      "Range",
      "78px",
      (shot) => shot.range,
      (metres) => UNITS[state.units].range(metres),
    ),
    measure(
      "Flight",
      "56px",
      (shot) => shot.flight,
      (seconds) => `${seconds.toFixed(1)} s`,
    ),
    {
      title: "Outcome",
      width: hasFriendlyFire ? "112px" : "92px",
      text: (shot) => words(shot.outcome) + (shot.friendlyFire ? ", friendly fire" : ""),
      cell: (shot) => [
        shot.friendlyFire ? span("badge alarm", "FF") : null,
        span(`badge ${OUTCOME_TONES[shot.outcome] ?? "quiet"}`, words(shot.outcome)),
      ],
    },
    ...station((shot) => shot.stations.join(", ")).map(({ title, text }) => fitted(title, text)),
  ];
  const events = [
    time,
    { title: "Event", width: "165px", className: "quiet", text: (moment) => words(moment.verb) },
    { title: "What happened", text: (m) => m.text, cell: (m) => [m.entity == null ? null : sideDot(m.side), m.text] },
    ...station((moment) => moment.station).map((column) => ({ ...column, width: "90px" })),
  ];
  const fate = ({ killed, removed, isMunition }) =>
    killed != null && !isMunition ? `Killed ${clock(killed)}` : removed != null ? `Left ${clock(removed)}` : null;
  const entities = [
    { title: "Name", text: (entity) => entity.name, cell: (entity) => [sideDot(entity.side), entity.name] },
    { title: "Side", width: "76px", text: (entity) => entity.side && words(entity.side) },
    { title: "Type", text: (entity) => entity.type ?? (entity.kind && words(entity.kind)) },
    ...station((entity) => entity.station),
    measure("From", "64px", (entity) => entity.first, clock),
    { title: "Fate", width: "110px", text: fate },
  ];
  const unitsFirst = [false, true].flatMap((isMunition) =>
    recording.entities.filter((e) => e.isMunition === isMunition),
  );
  return {
    engagements: makeList("engagements", recording.engagements, engagements, {
      pick: actions.pickShot,
      isChosen: (shot) => shot === state.shot,
      whenEmpty: "No shots were recorded.",
    }),
    events: makeList("events", moments, events, {
      pick: actions.pickMoment,
      isChosen: (moment) => moment === state.moment,
      whenEmpty: "No events were recorded.",
    }),
    entities: makeList("entities", unitsFirst, entities, {
      pick: actions.findEntity,
      isChosen: (entity) => entity === state.entity,
      whenEmpty: "No entities were recorded.",
    }),
  };
}
