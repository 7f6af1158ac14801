// Elements and wording. Whatever comes from the recording goes into the page as text, never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child != null));
  return made;
}

const span = (className, ...children) => element("span", { className }, ...children);
const count = (number) => Math.round(number).toLocaleString("en-US");
const plural = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const spaced = (label) => label.replace(/^TARGET(?=[A-Z])/, "TARGET_").replaceAll("_", " ");
const words = (label) => (label[0] + spaced(label).slice(1).toLowerCase()).replace(/^Esm /, "ESM ");
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** Seconds as m:ss or h:mm:ss, with tenths if asked for. */
function clock(seconds, withTenths = false) {
  const tenths = Math.floor(Math.abs(seconds) * 10 + 1e-6);
  const [hours, minutes, rest] = [36000, 600, 10].map((size) => Math.floor(tenths / size));
  const two = (number) => String(number % 60).padStart(2, "0");
  const whole = hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
  return (seconds < 0 ? "−" : "") + whole + (withTenths ? `.${tenths % 10}` : "");
}

/** A GUID is told from others by its end. */
const shortUser = (user) => (user && /^[0-9a-f-]{36}$/.test(user) ? `…${user.slice(-6)}` : user);

function utc(originMs, seconds) {
  const moment = new Date(originMs + seconds * 1000).toISOString();
  return { day: moment.slice(0, 10), time: `${moment.slice(11, 19)} UTC` };
}

const UNITS = {
  metric: {
    altitude: ["m", 1],
    speed: ["m/s", 1],
    range: (metres) => (metres < 1000 ? `${count(metres)} m` : `${(metres / 1000).toFixed(1)} km`),
  },
  aviation: {
    altitude: ["ft", 1 / 0.3048],
    speed: ["kn", 3600 / 1852],
    range: (metres) => (metres < 900 ? `${count(metres / 0.3048)} ft` : `${(metres / 1852).toFixed(1)} NM`),
  },
};

const SIDE_COLORS = { FRIENDLY: "#5aa9ff", HOSTILE: "#ff6b61", NEUTRAL: "#5fd39a" };
const sideColor = (side) => SIDE_COLORS[side] ?? "#e8d27a";

function sideDot(side) {
  const dot = element("span", { className: "dot", title: side ? words(side) : "No side" });
  dot.style.background = sideColor(side);
  return dot;
}

/** A canvas's context at this size in CSS pixels, cleared. */
function blankContext(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = '11px system-ui, "Segoe UI", "Liberation Sans", sans-serif';
  Object.assign(context, { textBaseline: "middle", textAlign: "left", globalAlpha: 1 });
  return context;
}

/** The first place from `low` on at which `isReached` holds, or `high`. */
function bisect(low, high, isReached) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isReached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
