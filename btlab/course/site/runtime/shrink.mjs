// node shrink.mjs FOLDER: runs shrinking.py in the folder's Pyodide, whose bytecode it must write.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", folder);
pyodide.runPython(readFileSync(new URL("shrinking.py", import.meta.url), "utf8"));
try {
  pyodide.runPython("shrink_all(Path('/runtime'))");
} catch (error) {
  console.error(error.message); // Node would also print the whole of Pyodide's one line of source.
  process.exit(1);
}
