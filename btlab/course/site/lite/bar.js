// The bar above a notebook: what Python is doing, whether the work is saved, and how to hand it in.
import { offerCorrection } from "./corrections.js";

const part = (name) => document.getElementById(`btlab-${name}`);

// Each state has its words, and perhaps others for when it has lasted some seconds.
const PYTHON = {
  loading: [
    "Python is loading. Read on meanwhile.",
    180, "Python is still loading. If your connection was lost, load the page again.",
  ],
  busy: ["Python is running a cell.", 10, "Still running, which can take a while. If a loop never ends, choose Kernel ▸ Restart Kernel."],
  ready: ["Python is ready."],
  stopped: ["Python has stopped. Load the page again."],
};

function followPython(session) {
  const line = part("python");
  let timers = [];
  function show() {
    const status = session.kernelDisplayStatus;
    const states = { idle: "ready", busy: "busy", dead: "stopped" };
    const state = session.hasNoKernel && session.isReady ? "stopped" : (states[status] ?? "loading");
    if (state === line.dataset.state) return;
    line.dataset.state = state;
    const [words, seconds, later] = PYTHON[state];
    const say = (text, after) => setTimeout(() => line.textContent === text || line.replaceChildren(text), after * 1000);
    timers.forEach(clearTimeout);
    // Each click on a view makes the kernel busy for a moment, which is not worth saying.
    timers = [say(words, state === "busy" ? 1 : 0), later && say(later, seconds)];
  }
  for (const signal of [session.statusChanged, session.connectionStatusChanged, session.kernelChanged]) signal.connect(show);
  show();
}

// On a slow computer an autosave can overtake the last, and Jupyter then says that the file has changed.
function saveInTurn(context) {
  const save = context.save.bind(context);
  let [latest, isWaiting] = [Promise.resolve(), false];
  const next = () => {
    isWaiting = false;
    return save();
  };
  context.save = () => {
    if (!isWaiting) [latest, isWaiting] = [latest.then(next, next), true];
    return latest;
  };
}

function keepSaved(context) {
  saveInTurn(context);
  context.saveState.connect((_, state) => {
    if (state === "failed") part("kept").textContent = "Not saved. Download your work";
    if (state === "completed") part("kept").textContent = "Saved in this browser only";
  });
  // Jupyter's own autosave backs off for minutes after one slow save.
  let timer = null;
  const save = () => {
    clearTimeout(timer);
    timer = null;
    context.save().catch(console.warn); // Jupyter tells the student.
  };
  context.model.contentChanged.connect(() => (timer ??= setTimeout(save, 2000)));
  // A timer may never run once the page is out of sight.
  document.addEventListener("visibilitychange", () => timer && save());
}

// Jupyter's own command saves first, and so gives nothing when the browser's store is full.
function download(context) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([context.model.toString()]));
  link.download = context.path.split("/").pop();
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Leads back to the page that the student came from, if it is one of the site's pages to read.
export function linkBack() {
  const isIn = (folder) => document.referrer.startsWith(new URL(folder, location).href);
  if (isIn("../../") && !isIn("../")) part("back").href = document.referrer;
}

export async function followDocument(app, editions) {
  await app.started;
  new ResizeObserver(() => app.shell.update()).observe(part("bar"));
  while (!app.shell.currentWidget) await new Promise((resolve) => app.shell.currentChanged.connect(resolve));
  part("python").textContent = "";
  const { context } = app.shell.currentWidget;
  if (!context) return;
  if (context.path.endsWith(".ipynb")) followPython(context.sessionContext);
  await context.ready;
  keepSaved(context);
  part("download").hidden = false;
  part("download").onclick = () => download(context);
  const edition = editions[context.path];
  if (edition) await offerCorrection(app.serviceManager.contents, context, edition, part("corrected"));
}
