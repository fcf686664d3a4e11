// What the panels share. Everything from the app reaches the page through `element`, as text.

const token = new URLSearchParams(location.search).get("token");
const byID = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const state = {
  summary: null,
  row: 0,
  // The frame, the event and the traffic at that row.
  moment: null,
  isFollowing: false,
  // The stretch of time in view, in seconds; null for all of it.
  view: null,
  marks: { from: null, to: null },
};

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// A name that may wrap between its parts, and nowhere else. A part that is too long is cut short.
function nameOf(text) {
  const words = text.split(/(?<=[._\-\s])|(?=\[)/);
  return Object.assign(element("span", "name", ...words.flatMap((word) => [word, element("wbr", "")])), { title: text });
}

function address(path, query = {}) {
  return `${path}?${new URLSearchParams({ ...query, token })}`;
}

async function request(path, query, options) {
  const response = await fetch(address(path, query), options).catch(() => {
    throw new Error("'sprocket monitor' is no longer running");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const ask = async (path, query) => (await request(path, query)).json();

function complain(error) {
  byID("message").textContent = error.message;
}

// Makes a redraw that never overlaps itself: calls that come while it runs are merged into one more.
function merged(redraw) {
  let isRunning = false, isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await redraw().catch(complain);
    }
    isRunning = false;
  };
}

function span(seconds) {
  const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"], [1e-3, "ms"], [1e-6, "µs"]];
  const [size, name] = units.find(([size]) => Math.abs(seconds) >= size) ?? units.at(-1);
  return `${Number((seconds / size).toPrecision(3))} ${name}`;
}
