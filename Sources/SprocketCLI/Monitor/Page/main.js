// The selection, the keys, and keeping up with a recording that grows.

function redraw() {
  drawEvents();
  drawMoment();
}

function select(row) {
  follow(false);
  state.row = clamp(row, 0, state.summary.rows - 1);
  redraw();
}

function follow(isFollowing) {
  if (state.isFollowing && !isFollowing && state.view) state.view = viewInForce();
  state.isFollowing = isFollowing && state.summary.isRunning;
  byID("follow").ariaPressed = state.isFollowing;
  if (!isFollowing) return;
  state.row = state.summary.rows - 1;
  redraw();
}

function showSummary({ app, isRunning, isSimulated, allowsControl, events, gaps, end, loaded, note, isTrouble }) {
  const place = isSimulated ? "simulated" : "hardware";
  document.title = `${app} · Sprocket monitor`;
  byID("app").textContent = app;
  byID("mode").className = `badge ${isRunning ? place : ""}`;
  byID("mode").textContent = isRunning ? `● live · ${place}${allowsControl ? "" : " · read-only"}` : `recording · ${place}`;
  const totals = [`${events.toLocaleString("en")} events`, span(end), gaps && `${gaps} ${gaps === 1 ? "gap" : "gaps"}`];
  byID("totals").textContent = [...totals, loaded !== undefined && `reading, ${loaded}%`].filter(Boolean).join(" · ");
  if (byID("note").textContent !== (note ?? "")) byID("note").textContent = note ?? "";
  byID("note").classList.toggle("trouble", isTrouble);
  byID("follow").hidden = !isRunning;
  for (const part of document.querySelectorAll(".control")) part.hidden = !allowsControl;
}

async function poll() {
  const before = state.summary, summary = (state.summary = await ask("/summary"));
  showSummary(summary);
  if (!before) {
    buildControls(summary);
    buildWaves(summary);
    buildPlots();
    state.isFollowing = summary.isRunning;
    if (summary.isRunning) state.view = { from: 0, to: 10 };
    new ResizeObserver(redraw).observe(list);
    new ResizeObserver(drawLanes).observe(axis);
    list.focus();
  }
  if (state.isFollowing && summary.size !== before?.size) follow(true);
  else if (summary.rows !== before?.rows) drawEvents();
  drawLanes();
  if (summary.isRunning || summary.loaded !== undefined) setTimeout(() => poll().catch(complain), 150);
}

const keys = {
  ArrowLeft: () => select(state.row - 1),
  ArrowUp: () => select(state.row - 1),
  ArrowRight: () => select(state.row + 1),
  ArrowDown: () => select(state.row + 1),
  PageUp: () => select(state.row - visibleRows()),
  PageDown: () => select(state.row + visibleRows()),
  Home: () => select(0),
  End: () => follow(true),
  "+": () => zoom(0.5),
  "=": () => zoom(0.5),
  "-": () => zoom(2),
  0: fit,
  "/": () => byID("search").select(),
  n: () => find(false).catch(complain),
  N: () => find(true).catch(complain),
  "[": () => mark("from"),
  "]": () => mark("to"),
};

addEventListener("keydown", (event) => {
  // Fields, and panels that scroll, have their own use for these keys.
  const isTheirs = event.target.closest("input, select, dialog") || (event.target.matches(".scroll") && event.key.length > 1);
  if (isTheirs || event.metaKey || event.ctrlKey !== event.altKey || !state.summary) return;
  const input = state.summary.allowsControl && state.summary.isSimulated && state.summary.inputs[event.key - 1];
  const action = input ? () => press(input) : keys[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (byID("message").textContent = ""), true);
byID("follow").onclick = () => follow(!state.isFollowing);

poll().catch(complain);
