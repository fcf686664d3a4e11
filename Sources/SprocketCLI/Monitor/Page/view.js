// The stretch of time that the waveforms and the plots share: its axis, and zooming and panning.

const SHORTEST_VIEW = 2e-6;
const lanes = byID("lanes"), axis = byID("axis");
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const columnCount = () => clamp(axis.clientWidth, 10, 4096);

function viewInForce() {
  const end = Math.max(state.summary.end, 0.001);
  if (!state.view) return { from: 0, to: end * 1.005 };
  if (!state.isFollowing) return state.view;
  return { from: end - (state.view.to - state.view.from), to: end };
}

function timeAt({ clientX }) {
  const { from, to } = viewInForce();
  return from + ((clientX - axis.getBoundingClientRect().left) / columnCount()) * (to - from);
}

// Redraws every lane. The server says what each column of pixels holds, so a million changes cost no more than ten.
const drawLanes = merged(async () => {
  const view = viewInForce(), columns = columnCount(), keys = [...plots.keys()];
  const [waves, curves] = await Promise.all([
    ask("/waves", { ...view, columns }), keys.length ? ask("/plots", { ...view, columns, plots: `[${keys}]` }) : [],
  ]);
  const x = (time) => Math.floor(((time - view.from) / (view.to - view.from)) * columns);
  const grid = {
    ticks: ticks(view, columns).map(({ time, label }) => ({ left: x(time), label })),
    cursor: state.moment ? x(state.moment.time) : -1,
    end: Math.max(x(state.summary.end) + 1, 0),
  };
  paint(axis, grid, "dim", (pen) => {
    for (const { left, label } of grid.ticks) if (left + 5 + pen.measureText(label).width < columns) pen.fillText(label, left + 5, 13);
  });
  drawWaves(waves, grid);
  keys.forEach((key, index) => drawPlot(key, curves[index], grid));
  if (curves.some((curve) => "loaded" in curve)) drawLanes();

  const when = new Date(state.summary.unixMilliseconds + 1000 * (state.moment?.time ?? 0));
  const date = Number.isNaN(when.getTime()) ? "" : when.toISOString().replace("T", " ").replace("Z", " UTC");
  byID("readout").textContent = `${span(view.to - view.from)} in view · cursor ${date}`;
});

// Draws one lane, with the grid behind it and the cursor in front.
function paint(canvas, grid, tint, draw) {
  const height = canvas.clientHeight;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "middle";
  pen.fillStyle = colour("raised");
  for (const { left } of grid.ticks) pen.fillRect(left, 0, 1, height);
  pen.fillStyle = colour(tint);
  draw(pen, height);
  pen.fillStyle = colour("cursor");
  pen.fillRect(grid.cursor, 0, 1, height);
}

// Round times, far enough apart for their labels.
function ticks({ from, to }, columns) {
  const rough = ((to - from) / columns) * 130;
  const decimal = (least) => [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);
  const onClock = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
  const step = rough <= 10 ? decimal(rough) : onClock.find((size) => size >= rough) ?? 86400 * decimal(rough / 86400);
  const first = Math.max(Math.ceil(from / step), 0), count = clamp(Math.floor(to / step) - first + 1, 0, 100);
  return Array.from({ length: count }, (_, index) => (first + index) * step).map((time) => ({ time, label: tickLabel(time, step, to) }));
}

// Seconds near the start, and otherwise days and a clock, both counted from the start.
function tickLabel(time, step, end) {
  const fixed = time.toFixed(clamp(-Math.floor(Math.log10(step) + 1e-9), 0, 9)), [whole, ...fraction] = fixed.split(".");
  if (end < 600) return `${fixed} s`;
  const days = `${Math.floor(whole / 86400)} d`;
  if (step >= 86400) return days;
  const clock = new Date((whole % 86400) * 1000).toISOString().slice(11, step >= 60 && end >= 86400 ? 16 : 19);
  return `${end >= 86400 ? `${days} ` : ""}${[clock, ...fraction].join(".")}`;
}

function zoom(factor, centre = state.moment?.time ?? 0) {
  const { from, to } = viewInForce();
  const scale = Math.max(factor, SHORTEST_VIEW / (to - from));
  const isAll = (to - from) * scale > state.summary.end * 1.005;
  state.view = isAll ? null : { from: centre - (centre - from) * scale, to: centre + (to - centre) * scale };
  drawLanes();
}

function keepInView(time) {
  if (!state.view || (time >= state.view.from && time <= state.view.to)) return;
  const half = (state.view.to - state.view.from) / 2;
  state.view = { from: time - half, to: time + half };
}

lanes.addEventListener("wheel", (event) => {
  if (!event.target.matches("canvas")) return;
  event.preventDefault();
  zoom(Math.exp(clamp(event.deltaY, -200, 200) / 300), timeAt(event));
}, { passive: false });

// A drag pans, and a click picks the nearest event.
lanes.addEventListener("pointerdown", (down) => {
  if (!down.target.matches("canvas")) return;
  const canvas = down.target, { from, to } = viewInForce();
  let hasMoved = false;
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointermove = (move) => {
    hasMoved ||= Math.abs(move.clientX - down.clientX) > 3;
    if (!hasMoved) return;
    const shift = ((down.clientX - move.clientX) / columnCount()) * (to - from);
    follow(false);
    state.view = { from: from + shift, to: to + shift };
    drawLanes();
  };
  canvas.onpointerup = () => {
    canvas.onpointermove = canvas.onpointerup = null;
    if (!hasMoved) ask("/row-at", { time: timeAt(down) }).then(select, complain);
  };
});

function fit() {
  state.view = null;
  drawLanes();
}

byID("zoom-in").onclick = () => zoom(0.5);
byID("zoom-out").onclick = () => zoom(2);
byID("fit").onclick = fit;
