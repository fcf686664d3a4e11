// The list of events. It holds only the rows on the screen.

const list = byID("events");
const visibleRows = () => clamp(Math.floor(list.clientHeight / 22), 1, 500);
let firstRow = 0;

const drawEvents = merged(async () => {
  const count = visibleRows(), selected = state.row, margin = Math.min(3, Math.floor(count / 3));
  firstRow = clamp(firstRow, selected - count + 1 + margin, selected - margin);
  const from = (firstRow = clamp(firstRow, 0, Math.max(state.summary.rows - count, 0)));
  const rows = await ask("/rows", { from, count });
  const stretch = state.marks.from === null && state.marks.to === null ? null : markedStretch();
  list.replaceChildren(...rows.map((row, offset) => {
    const index = from + offset;
    const line = element(
      "div", row.kind, element("span", "number", row.number ?? ""), element("span", "time", row.time.toFixed(6)),
      element("span", "wire", row.wire ?? ""), element("span", "text", row.text));
    Object.assign(line, { id: `row-${index}`, role: "option", ariaSelected: index === selected, title: row.text });
    line.classList.toggle("idle", row.changes === 0);
    line.classList.toggle("marked", stretch !== null && index >= stretch.from && index <= stretch.to);
    line.onpointerdown = () => select(index);
    return line;
  }));
  list.setAttribute("aria-activedescendant", `row-${selected}`);
  Object.assign(byID("scrub"), { max: state.summary.rows - 1, value: selected });
});

// With no marks, it is everything up to the selected event.
function markedStretch() {
  const ends = [state.marks.from ?? 0, state.marks.to ?? state.row];
  return { from: Math.min(...ends), to: Math.max(...ends) };
}

function mark(end) {
  state.marks[end] = state.marks[end] === state.row ? null : state.row;
  drawEvents();
}

// It looks on from the selected row, and then from the other end.
async function find(isBackwards) {
  const typed = byID("search").value.trim(), last = state.summary.rows - 1;
  if (!typed) return;
  const text = /^#\d+$/.test(typed) ? `"n":${typed.slice(1)},` : typed;
  for (const from of isBackwards ? [state.row - 1, last] : [state.row + 1, 0]) {
    const row = from < 0 ? null : await ask("/find", { text, from, ...(isBackwards && { back: 1 }) });
    if (row !== null) return select(row);
  }
  throw new Error(`no event has "${typed}"`);
}

byID("search").onkeydown = (event) => {
  if (event.key === "Enter") find(event.shiftKey).catch(complain);
  if (event.key === "Escape") {
    event.preventDefault();
    list.focus();
  }
};
byID("scrub").oninput = (event) => select(Number(event.target.value));
byID("back").onclick = () => select(state.row - 1);
byID("forth").onclick = () => select(state.row + 1);
list.addEventListener("wheel", (event) => {
  event.preventDefault();
  select(state.row + Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / 40));
}, { passive: false });
