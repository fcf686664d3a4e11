// What the page can do to an app, and the files that it gives.

async function control(command) {
  await request("/control", {}, { method: "POST", body: JSON.stringify(command) });
  follow(true);
}

const press = (name) => control({ command: "set", name }).catch(complain);

function buildControls({ inputs, ports, isSimulated }) {
  if (!isSimulated) return;
  byID("inputs").append(...inputs.flatMap((name) => {
    const button = element("button", "press", `Press ${name}`), latch = element("button", "hold", "hold");
    Object.assign(latch, { ariaPressed: false, ariaLabel: `Hold ${name}` });
    button.onclick = () => {
      latch.ariaPressed = false;
      press(name);
    };
    latch.onclick = () => {
      latch.ariaPressed = latch.ariaPressed !== "true";
      control({ command: "set", name, value: latch.ariaPressed === "true" }).catch(complain);
    };
    return [button, latch];
  }));
  byID("feed-port").append(...ports.map((name) => new Option(name)));
  byID("feed").hidden = !ports.length;
}

// The selected event shows what form one takes. It is offered until the user types their own.
function offerEvent(json) {
  const field = byID("send-text");
  if (json && field.value === field.defaultValue && document.activeElement !== field) field.value = field.defaultValue = json;
}

function onSubmit(id, action, onError = complain) {
  byID(id).onsubmit = (event) => {
    event.preventDefault();
    action().catch(onError);
  };
}

onSubmit("feed", async () => {
  await control({ command: "feed", name: byID("feed-port").value, value: `${byID("feed-text").value}\n` });
  byID("feed-text").value = "";
});
onSubmit("send", () => control({ command: "send", json: byID("send-text").value }));
onSubmit("editor-form", async () => {
  await control({ command: "replace", json: byID("editor-text").value });
  byID("editor").close();
}, (error) => (byID("editor-error").textContent = error.message));

byID("rewind").onclick = () => control({ command: "replace", json: state.moment.frame }).catch(complain);
byID("editor-cancel").onclick = () => byID("editor").close();
byID("edit").onclick = () => {
  byID("editor-text").value = indented(state.moment.frame);
  byID("editor-error").textContent = "";
  byID("editor").showModal();
};

// Not by parsing it, which would round large integers.
function indented(json) {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(depth)}`;
  return json.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]/g, (part) => {
    if (part.length > 1) return part;
    if ("{[".includes(part)) depth++;
    if ("}]".includes(part)) depth--;
    return part === ":" ? ": " : "}]".includes(part) ? newLine() + part : part + newLine();
  });
}

function download(href, name) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

byID("save").onclick = () => download(address("/save"), `${state.summary.app}.jsonl`);
byID("export").onclick = () => request("/test", markedStretch())
  .then(async (response) => download(URL.createObjectURL(await response.blob()), "ReplayTests.swift"))
  .catch(complain);
