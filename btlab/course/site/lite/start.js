// Starts JupyterLite once it is sure to work, and otherwise says what is wrong.
import { followDocument, linkBack } from "./bar.js";

const site = JSON.parse(document.getElementById("btlab-site").textContent);
const next = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve));

// Python reaches the student's files through a service worker. JupyterLite does not wait for it, and
// a kernel that came first would keep its files in memory alone.
async function startServiceWorker() {
  const { serviceWorker } = navigator;
  const script = new URL("../service-worker.js?enableCache=false", location).href;
  // Without this note, JupyterLite stops the service workers of every site on the host.
  localStorage.setItem(`${script}-version`, site.version);
  const { active } = await serviceWorker.register(script);
  if (!active && !serviceWorker.controller) await next(serviceWorker, "controllerchange");
}

async function trouble() {
  if (location.protocol === "file:") return "btlab-file";
  if (!isSecureContext) return "btlab-http";
  return startServiceWorker().catch(() => "btlab-blocked");
}

linkBack();
const notice = await trouble();
if (notice) {
  document.getElementById(notice).hidden = false;
  document.getElementById("btlab-python").textContent = "";
} else {
  await import(site.loader);
  while (!document.defaultView.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 50));
  followDocument(document.defaultView.jupyterapp, site.editions);
}
