// The frame and the port traffic, as they stood after the selected row.

const drawMoment = merged(async () => {
  const moment = await ask("/moment", { row: state.row });
  if (moment.time !== state.moment?.time) keepInView(moment.time);
  state.moment = moment;
  const changed = moment.fields.filter((field) => "was" in field).length;
  byID("frame-note").textContent = !moment.isKnown ? "last known" : changed ? `${changed} changed` : "unchanged";
  byID("fields").replaceChildren(...moment.fields.map(fieldRow));

  const traffic = byID("traffic");
  traffic.replaceChildren(...moment.traffic.map(trafficLine));
  if (!moment.traffic.length) traffic.append(element("span", "dim", "Nothing up to here."));
  traffic.scrollTop = traffic.scrollHeight;
  offerEvent(moment.event);
  drawWaves();
});

function fieldRow(field) {
  const isChanged = "was" in field;
  const value = isChanged ? [element("del", "", field.was), element("ins", "", field.value)] : [field.value];
  return element("tr", isChanged ? "changed" : "", element("th", "", field.path), element("td", "", ...value));
}

function trafficLine({ time, port, kind, text }) {
  const way = { received: "▸", sent: "◂", status: "·" }[kind];
  const line = element(
    "div", kind, element("span", "time", time.toFixed(3)), element("span", "way", `${port} ${way}`),
    element("span", "text", text));
  line.title = kind;
  return line;
}
