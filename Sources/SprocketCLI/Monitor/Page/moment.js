// The frame and the port traffic, as they stood after the selected row.

const drawMoment = merged(async () => {
  const keys = [...plots.keys()], moment = await ask("/moment", { row: state.row, plots: `[${keys}]` });
  if (moment.time !== state.moment?.time) keepInView(moment.time);
  state.moment = moment;
  const changed = moment.fields.filter((field) => "was" in field).length;
  byID("frame-note").textContent = !moment.isKnown ? "last known" : changed ? `${changed} changed` : "unchanged";
  keys.forEach((key, index) => plots.get(key)?.value.replaceChildren(moment.plotted[index]));
  drawFields();
  drawTraffic();
  offerEvent(moment.event);
  drawLanes();
});

// Rows are kept from one moment to the next, so that a click or the focus outlasts a running app's redraws.
let fieldRows = new Map();

function drawFields() {
  const wanted = byID("filter").value.trim().toLowerCase(), body = byID("fields");
  const fields = state.moment.fields.filter(({ path }) => path.toLowerCase().includes(wanted));
  const hasParts = state.moment.fields.some(({ part }) => part !== "frame"), old = fieldRows;
  fieldRows = new Map();
  for (const field of fields) {
    const { part, path } = field, key = `${part} ${path}`;
    if (hasParts && !fieldRows.has(part)) fieldRows.set(part, old.get(part) ?? element("tr", "part", element("th", "", part)));
    fieldRows.set(key, fill(old.get(key) ?? fieldRow(field), field));
  }
  const rows = [...fieldRows.values()], kept = new Set(rows);
  for (const row of [...body.children]) if (!kept.has(row)) row.remove();
  rows.forEach((row, index) => row === body.children[index] || body.insertBefore(row, body.children[index] ?? null));
}

function fieldRow({ part, path }) {
  const button = Object.assign(element("button", "pick"), { ariaLabel: `Plot ${part === "frame" ? "" : `${part}: `}${path}`, title: "Plot" });
  return element("tr", "", element("td", "", button), element("th", "", nameOf(path)), element("td", "value"));
}

function fill(row, field) {
  const isChanged = "was" in field;
  row.className = isChanged ? "changed" : "";
  row.lastChild.replaceChildren(...(isChanged ? [element("del", "", field.was), element("wbr", ""), element("ins", "", field.value)] : [field.value]));
  Object.assign(row.querySelector("button"), { hidden: !field.plot, ariaPressed: plots.has(field.plot), onclick: () => togglePlot(field.plot) });
  return row;
}

function drawTraffic() {
  const traffic = byID("traffic");
  traffic.replaceChildren(...state.moment.traffic.map(trafficLine));
  if (!state.moment.traffic.length) traffic.append(element("span", "dim", "Nothing up to here."));
  traffic.scrollTop = traffic.scrollHeight;
}

function trafficLine({ time, port, kind, text, hex, isBinary }) {
  const way = { received: "▸", sent: "◂", status: "·" }[kind];
  const isHex = { auto: isBinary, hex: hex !== undefined, text: false }[byID("form").value];
  const line = element(
    "div", kind, element("span", "time", time.toFixed(3)), element("span", "way", `${port} ${way}`),
    element("span", "text", isHex ? hex : text));
  line.title = kind;
  return line;
}

byID("filter").oninput = drawFields;
byID("form").onchange = drawTraffic;
