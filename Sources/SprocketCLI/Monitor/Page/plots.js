// The plots: a lane for each number that has been picked. The address keeps the picks, so a reload does too.

// Each lane by its key, which is the JSON of the number's path as the server gave it.
const plots = new Map();

function buildPlots() {
  const keys = location.hash ? new URLSearchParams(location.hash.slice(1)).getAll("plot") : state.summary.plots;
  for (const key of [...new Set(keys)].slice(0, state.summary.plotLimit)) addPlot(key);
}

function addPlot(key) {
  const lane = { name: element("div", "title"), value: element("span", "value"), note: element("div", "now dim") };
  [lane.high, lane.low] = [element("span", "high"), element("span", "low")];
  lane.canvas = Object.assign(element("canvas", ""), { role: "img" });
  lane.remove = Object.assign(element("button", "remove", "×"), { onclick: () => togglePlot(key) });
  const label = element("div", "label", lane.name, lane.remove, element("div", "now", lane.value), lane.note);
  lane.row = element("div", "lane plot", label, element("div", "curve", lane.canvas, lane.high, lane.low));
  byID("plots").append(lane.row);
  plots.set(key, lane);
}

function togglePlot(key) {
  if (plots.has(key)) {
    plots.get(key).row.remove();
    plots.delete(key);
  } else if (plots.size < state.summary.plotLimit) {
    addPlot(key);
    plots.get(key).row.scrollIntoView({ block: "nearest" });
  } else {
    complain(new Error(`there is room for ${plots.size} plots; remove one first`));
  }
  history.replaceState(null, "", `#${new URLSearchParams([...plots.keys()].map((kept) => ["plot", kept])).toString() || "none"}`);
  drawMoment();
}

// Each column is a bar from its lowest number to its highest, and the lane is scaled to what is in view.
function drawPlot(key, { part, name, lows, highs, symbols, loaded }, grid) {
  const lane = plots.get(key);
  if (!lane) return;
  const numbers = [...lows.slice(0, grid.end), ...highs.slice(0, grid.end)].filter((number) => number !== null);
  const low = Math.min(...numbers), high = Math.max(...numbers);
  paint(lane.canvas, grid, "plot", (pen, height) => {
    // Halves, since the whole range of the largest numbers would overflow.
    const y = (number) => 5 + (height - 12) * (high / 2 > low / 2 ? (high / 2 - number / 2) / (high / 2 - low / 2) : 0.5);
    drawBreaks(pen, symbols.slice(0, grid.end), height);
    pen.fillStyle = colour("plot");
    lows.slice(0, grid.end).forEach((bottom, left) => {
      if (bottom !== null) pen.fillRect(left, y(highs[left]), 1, y(bottom) - y(highs[left]) + 2);
    });
  });

  if (lane.name.textContent !== name) lane.name.replaceChildren(nameOf(name));
  [lane.high.textContent, lane.low.textContent] = numbers.length ? toldApart(high, low) : ["", ""];
  lane.note.textContent = loaded === undefined ? { controls: "control", world: "world", frame: "" }[part] : `reading, ${loaded}%`;
  lane.canvas.ariaLabel = `The plot of ${name}`;
  lane.remove.ariaLabel = `Remove the plot of ${name}`;
}

// A gap in the recording is grey, NaN and the infinities are red, and nil is a faint line at the foot.
function drawBreaks(pen, symbols, height) {
  for (const { 0: run, index: left } of symbols.matchAll(/(\S)\1*/g)) {
    const [tint, alpha, top] = { x: ["dim", 0.25, 0], n: ["trouble", 0.45, 0], _: ["dim", 0.6, height - 2] }[run[0]];
    Object.assign(pen, { fillStyle: colour(tint), globalAlpha: alpha });
    pen.fillRect(left, top, run.length, height);
  }
  pen.globalAlpha = 1;
}

// Two numbers, with no more digits than it takes to see how far apart they are.
function toldApart(high, low) {
  const digits = high === low ? 6 : 3 + Math.ceil(Math.log10(Math.max(Math.abs(high), Math.abs(low)) / (high - low)));
  return [high, low].map((number) => (Number.isInteger(number) ? number : Number(number.toPrecision(clamp(digits, 3, 17)))));
}
