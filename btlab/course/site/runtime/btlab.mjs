// Starts Pyodide, in a browser's worker or under Node, with the module btlab_wasm inside it.
import { loadGeometry } from "./geometry.mjs";
import { Graphviz } from "./graphviz.mjs";
import { loadPyodide as load } from "./pyodide.mjs";

const files = globalThis.process?.versions?.node ? await import("node:fs") : null;

export async function loadPyodide(options = {}) {
  // JupyterLite asks for Jedi, which is 5 MB. IPython completes names without it.
  const packages = (options.packages ?? ["btlab"]).filter((name) => name !== "jedi");
  const loading = [load({ ...options, packages }), Graphviz.load(), loadGeometry()];
  const [pyodide, graphviz, triangulate] = await Promise.all(loading);
  pyodide.registerJsModule("btlab_wasm", {
    layout: (dot, format) => graphviz.layout(dot, format, "dot"),
    triangulate,
    start_alarm: (signal, seconds) => pyodide.setInterruptBuffer(alarm(signal, seconds)),
    stop_alarm: () => pyodide.setInterruptBuffer(undefined),
  });
  const globals = pyodide.toPy({ read });
  pyodide.runPython(`${new TextDecoder().decode(read("on_demand.py"))}\ninstall(read)`, { globals });
  return pyodide;
}

// Returns a file of this folder at once, since an import cannot wait for a promise.
function read(name) {
  const url = new URL(name, import.meta.url);
  if (files) return new Uint8Array(files.readFileSync(url));
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} answered ${request.status}`);
  return new Uint8Array(request.response);
}

// No timer runs while Python is busy. But Python keeps reading its interrupt buffer to look for a
// signal, so this stand-in for the buffer looks at the clock.
function alarm(signal, seconds) {
  let last = performance.now();
  return {
    get 0() {
      const now = performance.now();
      if (now - last < seconds * 1000) return 0;
      last = now;
      return signal;
    },
    set 0(_) {},
  };
}
