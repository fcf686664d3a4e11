// The waveforms. The server says what each column of pixels holds, so a million edges cost no more than ten.

const LABELS = 130, AXIS = 24, LANE = 32, SHORTEST_VIEW = 2e-6;
const canvas = byID("waves");
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const plotWidth = () => clamp(canvas.clientWidth - LABELS - 14, 10, 4096);

function viewInForce() {
  const end = Math.max(state.summary.end, 0.001);
  if (!state.view) return { from: 0, to: end * 1.005 };
  if (!state.isFollowing) return state.view;
  return { from: end - (state.view.to - state.view.from), to: end };
}

function timeAt(x) {
  const { from, to } = viewInForce();
  return from + ((x - LABELS) / plotWidth()) * (to - from);
}

const drawWaves = merged(async () => {
  const view = viewInForce(), columns = plotWidth();
  const waves = await ask("/waves", { ...view, columns });
  const { inputs, outputs, ports } = state.summary;
  const lanes = [
    ...[...inputs, ...outputs].map((name, index) => [name, index < inputs.length ? "input" : "output", waves.pins[index], drawLevels]),
    ...ports.map((name, index) => [name, "port", waves.ports[index], drawTicks]),
    ["events", "dim", waves.events, drawTicks],
  ];
  const height = AXIS + lanes.length * LANE + 6;
  canvas.style.height = `${height}px`;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "middle";

  const x = (time) => Math.floor(((time - view.from) / (view.to - view.from)) * columns);
  drawAxis(pen, view, x, height);
  const cursor = state.moment ? x(state.moment.time) : -1;
  lanes.forEach(([name, tint, symbols, draw], index) => {
    const top = AXIS + index * LANE + 7;
    pen.fillStyle = colour(tint);
    pen.fillText(name, 14, top + 10, LABELS - 24);
    draw(pen, symbols.slice(0, Math.max(x(state.summary.end) + 1, 0)), top);
  });
  pen.fillStyle = colour("cursor");
  if (cursor >= 0 && cursor <= columns) pen.fillRect(LABELS + cursor, AXIS - 4, 1, height);
  const when = new Date(state.summary.unixMilliseconds + 1000 * (state.moment?.time ?? 0));
  const date = Number.isNaN(when.getTime()) ? "" : when.toISOString().replace("T", " ").replace("Z", " UTC");
  byID("readout").textContent = `${span(view.to - view.from)} in view · cursor ${date}`;
});

function drawAxis(pen, view, x, height) {
  const rough = ((view.to - view.from) / plotWidth()) * 110, decade = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * decade).find((size) => size >= rough);
  const digits = clamp(-Math.floor(Math.log10(step) + 1e-9), 0, 9);
  for (let index = Math.ceil(view.from / step), count = 0; index * step <= view.to && count < 100; index++, count++) {
    const left = LABELS + x(index * step);
    pen.fillStyle = colour("raised");
    pen.fillRect(left, 6, 1, height);
    pen.fillStyle = colour("dim");
    pen.fillText(`${(index * step).toFixed(digits)} s`, left + 5, AXIS / 2 + 1);
  }
}

// Each run of one symbol is a level, a blur of changes, or unknown.
function drawLevels(pen, symbols, top) {
  let previous = " ";
  for (const { 0: run, index } of symbols.matchAll(/(.)\1*/g)) {
    const left = LABELS + index, symbol = run[0];
    pen.globalAlpha = { 1: 0.14, "*": 0.7, x: 0.06 }[symbol] ?? 0;
    pen.fillRect(left, top, run.length, 20);
    pen.globalAlpha = 1;
    if ("01".includes(symbol)) pen.fillRect(left, top + (symbol === "1" ? 0 : 19), run.length, 1.5);
    if ("01".includes(symbol) && "01".includes(previous)) pen.fillRect(left, top, 1.5, 20.5);
    previous = symbol;
  }
}

// What was received stands above the line, and what was sent hangs below it.
function drawTicks(pen, symbols, top) {
  pen.globalAlpha = 0.25;
  pen.fillRect(LABELS, top + 10, symbols.length, 1);
  pen.globalAlpha = 1;
  for (const { 0: symbol, index } of symbols.matchAll(/\S/g)) {
    const [offset, height] = { r: [1, 9], s: [11, 9], "!": [7, 7] }[symbol] ?? [1, 19];
    pen.fillRect(LABELS + index, top + offset, 1.5, height);
  }
}

function zoom(factor, centre = state.moment?.time ?? 0) {
  const { from, to } = viewInForce();
  const scale = Math.max(factor, SHORTEST_VIEW / (to - from));
  const isAll = (to - from) * scale > state.summary.end * 1.005;
  state.view = isAll ? null : { from: centre - (centre - from) * scale, to: centre + (to - centre) * scale };
  drawWaves();
}

function keepInView(time) {
  if (!state.view || (time >= state.view.from && time <= state.view.to)) return;
  const half = (state.view.to - state.view.from) / 2;
  state.view = { from: time - half, to: time + half };
}

canvas.addEventListener("wheel", (event) => {
  if (event.offsetX < LABELS) return;
  event.preventDefault();
  zoom(Math.exp(clamp(event.deltaY, -200, 200) / 300), timeAt(event.offsetX));
}, { passive: false });

// A drag pans, and a click picks the nearest event.
canvas.addEventListener("pointerdown", (down) => {
  const { from, to } = viewInForce();
  let hasMoved = false;
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointermove = (move) => {
    hasMoved ||= Math.abs(move.offsetX - down.offsetX) > 3;
    if (!hasMoved) return;
    const shift = ((down.offsetX - move.offsetX) / plotWidth()) * (to - from);
    follow(false);
    state.view = { from: from + shift, to: to + shift };
    drawWaves();
  };
  canvas.onpointerup = () => {
    canvas.onpointermove = canvas.onpointerup = null;
    if (!hasMoved) ask("/row-at", { time: timeAt(down.offsetX) }).then(select, complain);
  };
});

function fit() {
  state.view = null;
  drawWaves();
}

byID("zoom-in").onclick = () => zoom(0.5);
byID("zoom-out").onclick = () => zoom(2);
byID("fit").onclick = fit;
