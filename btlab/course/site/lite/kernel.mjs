// What JupyterLite loads as Pyodide: btlab's runtime, with a file that IPython runs as it starts.
import { loadPyodide as loadRuntime } from "./btlab.mjs";

const STARTUP = `
import os

# IPython's own completer does without Jedi, which is large and slow to load.
get_ipython().Completer.use_jedi = False
# With this file at its top, any course keeps progress.
if os.path.isdir("/drive") and not os.path.exists("/drive/.btlab-progress.jsonl"):
    open("/drive/.btlab-progress.jsonl", "ab").close()
del os
`;

export async function loadPyodide(options) {
  const pyodide = await loadRuntime(options);
  pyodide.FS.mkdirTree("/etc/ipython/startup");
  pyodide.FS.writeFile("/etc/ipython/startup/btlab.py", STARTUP);
  return pyodide;
}
