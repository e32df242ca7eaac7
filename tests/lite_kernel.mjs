// node lite_kernel.mjs RUNTIME FOLDER CELLS.json OUTPUTS.json: runs cells in JupyterLite's kernel.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, folder, cells, outputs] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "btlab.mjs")));
const pyodide = await loadPyodide({ packages: ["micropip", "ipython", "jedi", "comm", "btlab"] });
pyodide.mountNodeFS("/drive", folder);
pyodide.mountNodeFS("/kernel", join(runtime, "kernel"));
const run = pyodide.runPython(`
import json, os, sys
sys.path.append("/kernel")
os.chdir("/drive")
from pyodide_kernel import ipython_shell as shell

outputs = []
sys.stdout.publish_stream_callback = lambda name, text: outputs.append({"name": name, "text": text})
sys.stderr.publish_stream_callback = sys.stdout.publish_stream_callback
shell.display_pub.display_data_callback = lambda data, *_: outputs.append({"data": data})
shell.display_pub.update_display_data_callback = lambda *_: None
shell.displayhook.publish_execution_result = lambda _, data, __: outputs.append({"data": data})
shell.send_comm = lambda *_: None

async def run(code, number):
    outputs.clear()
    shell.kernel._parent_header = {"header": {"msg_id": "id"}, "metadata": {"cellId": f"cell-{number}"}}
    result = await shell.kernel.run(code)
    if result["status"] == "error":
        outputs.append({key: result[key] for key in ("ename", "evalue", "traceback")})
    return json.dumps(outputs)

run
`);
const results = [];
for (const [number, code] of JSON.parse(readFileSync(cells, "utf8")).entries()) {
  results.push(JSON.parse(await run(code, number)));
}
writeFileSync(outputs, JSON.stringify(results));
process.exit();
