// Python from a packed site, under Node: node python.mjs MANIFEST [--mount FOLDER ...] CODE [ARGUMENT ...]
// A mounted folder has its own path there. The first is the current folder, and is last on `sys.path`.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";

const [manifestPath, ...rest] = process.argv.slice(2);
const mounts = [];
while (rest[0] === "--mount") mounts.push(rest.splice(0, 2)[1]);

const manifestUrl = pathToFileURL(manifestPath);
const manifest = JSON.parse(await readFile(manifestUrl));
const { loadRuntime } = await import(new URL(`${manifest.page}runtime.js`, manifestUrl));
const env = { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1", REACTOR_MANIFEST: JSON.stringify(manifest) };
const pyodide = await loadRuntime(manifest, manifestUrl, { read: readFile, env });
for (const folder of mounts) {
  pyodide.FS.mkdirTree(folder);
  pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: folder }, folder);
}
if (mounts.length) pyodide.FS.chdir(mounts[0]);
pyodide.runPython(`
def run(code, *arguments):
    import os, sys, traceback
    sys.argv = ["-c", *arguments]
    sys.path.append(os.getcwd())
    try:
        exec(code, {"__name__": "__main__"})
    except SystemExit as end:
        return int(end.code or 0)
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0
`);
process.exitCode = pyodide.globals.get("run")(...rest);
