// The waveforms: a lane for each pin and port, and one for the events.

const WAVE_TOP = 4;
const waveLanes = [];

function buildWaves({ inputs, outputs, ports }) {
  const add = (tint, draw) => (name) => {
    const canvas = Object.assign(element("canvas", ""), { role: "img", ariaLabel: `The waveform of ${name}` });
    byID("waves").append(element("div", `lane ${tint}`, element("div", "label", nameOf(name)), canvas));
    waveLanes.push({ canvas, tint, draw });
  };
  inputs.forEach(add("input", drawLevels));
  outputs.forEach(add("output", drawLevels));
  ports.forEach(add("port", drawTicks));
  add("dim", drawTicks)("events");
}

function drawWaves({ pins, ports, events }, grid) {
  [...pins, ...ports, events].forEach((symbols, index) => {
    const { canvas, tint, draw } = waveLanes[index];
    paint(canvas, grid, tint, (pen) => draw(pen, symbols.slice(0, grid.end), WAVE_TOP));
  });
}

// Each run of one symbol is a level, a blur of changes, or unknown.
function drawLevels(pen, symbols, top) {
  let previous = " ";
  for (const { 0: run, index: left } of symbols.matchAll(/(.)\1*/g)) {
    const symbol = run[0];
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
  pen.fillRect(0, top + 10, symbols.length, 1);
  pen.globalAlpha = 1;
  for (const { 0: symbol, index } of symbols.matchAll(/\S/g)) {
    const [offset, height] = { r: [1, 9], s: [11, 9], "!": [7, 7] }[symbol] ?? [1, 19];
    pen.fillRect(index, top + offset, 1.5, height);
  }
}
