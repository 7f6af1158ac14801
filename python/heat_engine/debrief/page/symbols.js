// What is drawn on the map, in screen pixels.

const GRID_MINUTES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800];
const GRID_SPACING_PX = 90;

// Outlines that point north.
const SHAPES = {
  AIR: [
    [0, -8],
    [6, 6],
    [0, 3],
    [-6, 6],
  ],
  LAND: [
    [-4, -4],
    [4, -4],
    [4, 4],
    [-4, 4],
  ],
  SURFACE: [
    [0, -8],
    [3.5, -2],
    [3.5, 6],
    [-3.5, 6],
    [-3.5, -2],
  ],
  MUNITION: [
    [0, -5],
    [2, 3],
    [-2, 3],
  ],
  OTHER: [
    [0, -5],
    [5, 0],
    [0, 5],
    [-5, 0],
  ],
};
SHAPES.SUBSURFACE = SHAPES.SURFACE;

function traceSymbol(context, entity, x, y, heading, size) {
  const shape = (entity.isMunition ? SHAPES.MUNITION : SHAPES[entity.domain]) ?? SHAPES.OTHER;
  const turn = shape === SHAPES.OTHER ? 0 : (heading || 0) * RADIANS;
  const [cos, sin] = [Math.cos(turn) * size, Math.sin(turn) * size];
  context.beginPath();
  for (const [right, down] of shape) context.lineTo(x + right * cos - down * sin, y + right * sin + down * cos);
  context.closePath();
}

function strokeLine(context, fromX, fromY, toX, toY) {
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.lineTo(toX, toY);
  context.stroke();
}

function strokeCross(context, x, y, reach) {
  strokeLine(context, x - reach, y - reach, x + reach, y + reach);
  strokeLine(context, x - reach, y + reach, x + reach, y - reach);
}

function traceCircle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

function angleText(minutes, step, [positive, negative]) {
  const size = Math.round(Math.abs(minutes) * 100) / 100;
  const digits = step < 0.1 ? 2 : step < 1 ? 1 : 0;
  const rest = step < 60 ? `${(size % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}′` : "";
  return `${Math.floor(size / 60)}°${rest}${minutes < 0 ? negative : positive}`;
}

function drawGrid(context, view, project) {
  const [west, east] = [0, view.width].map((x) => project.longitude((x + view.left) / view.scale) * 60);
  const [north, south] = [0, view.height].map((y) => project.latitude((y + view.top) / view.scale) * 60);
  const stepFor = (range, pixels) => GRID_MINUTES.find((step) => (step / range) * pixels >= GRID_SPACING_PX) ?? 1800;
  const [across, down] = [stepFor(east - west, view.width), stepFor(north - south, view.height)];
  Object.assign(context, { strokeStyle: "#1c2736", fillStyle: "#71829a", lineWidth: 1, textAlign: "left" });
  for (let line = Math.ceil(west / across); line * across <= east; line++) {
    const x = Math.round(((line * across) / 21600 + 0.5) * view.scale - view.left) + 0.5;
    const minutes = line * across - 21600 * Math.round((line * across) / 21600);
    strokeLine(context, x, 0, x, view.height);
    context.fillText(angleText(minutes, across, "EW"), x + 4, view.height - 10);
  }
  for (let line = Math.ceil(south / down); line * down <= north; line++) {
    const y = Math.round(project.y((line * down) / 60) * view.scale - view.top) + 0.5;
    strokeLine(context, 0, y, view.width, y);
    if (y < view.height - 24) context.fillText(angleText(line * down, down, "NS"), 6, y - 8);
  }
}

/** Writes each label that finds room, in the order given. */
function drawLabels(context, labels, mapWidth) {
  const taken = [];
  Object.assign(context, { textAlign: "left", strokeStyle: "#0d131b", lineWidth: 3, lineJoin: "round" });
  for (const { text, x: middle, y, gap, color } of labels) {
    const { width } = context.measureText(text);
    const x = middle + gap + width < mapWidth ? middle + gap : middle - gap - width;
    const right = x + width;
    if (taken.some((box) => x < box.right + 6 && right + 6 > box.x && Math.abs(y - box.y) < 13)) continue;
    taken.push({ x, y, right });
    context.fillStyle = color;
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
