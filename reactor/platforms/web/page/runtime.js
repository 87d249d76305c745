// Starts Python with the archives that a manifest lists. It runs in a page, in a worker and under Node.

const APP = "/app";
const WASM_SHARE = 0.37; // of Pyodide's program, that comes over the network once a host has compressed it

// The compiled modules of one of the engine's packages are copies of one small binary. Pyodide takes 10 ms to load any
// binary, so the copy that is loaded first serves for all.
const SET_UP_IMPORTS = `
import sys
from importlib.machinery import ExtensionFileLoader, PathFinder
from importlib.util import spec_from_file_location

class CompiledModules:
    binaries = {}

    def find_spec(self, name, path, target=None):
        if name.startswith(("exactmath.", "physics.", "render.tree.")) and not name.endswith("__mypyc"):
            spec = PathFinder.find_spec(name, path)
            if spec and isinstance(spec.loader, ExtensionFileLoader):
                return spec_from_file_location(name, self.binaries.setdefault(spec.parent, spec.origin))

sys.meta_path.insert(0, CompiledModules())
sys.path[:] = ["${APP}", *(path for path in sys.path if path.endswith(".zip"))]
`;

/**
 * Resolves to Pyodide, with all on `sys.path`. `only` has the names of the archives to load, if not all.
 * Node passes `read`, which gives the bytes at a file's URL.
 */
export async function loadRuntime(manifest, manifestUrl, { onProgress, stdout, stderr, only, env, read } = {}) {
  const { folder, size, info, library } = manifest.pyodide;
  const at = (url) => new URL(url, manifestUrl);
  const archives = manifest.archives.filter(({ name }) => !only || only.includes(name));
  const parts = archives.flatMap((archive) => archive.parts);
  const total = Math.round([library, ...parts].reduce((sum, part) => sum + part.size, size * WASM_SHARE));
  let loaded = 0;
  const get = (url, share = 1) =>
    download(at(url), (bytes) => onProgress?.(Math.min(Math.round((loaded += bytes * share)), total), total));

  // Pyodide fetches its own files, and reports neither progress nor failure. So it is given copies in memory.
  async function start() {
    const copy = async (blob, type) => URL.createObjectURL(new Blob([await blob], { type }));
    const [{ loadPyodide }, { default: createPyodideModule }, indexURL, stdLibURL] = await Promise.all([
      import(at(`${folder}pyodide.js`)),
      import(at(`${folder}pyodide.asm.js`)),
      ...(read
        ? [folder, library.url].map((url) => decodeURIComponent(at(url).pathname))
        : [copy(get(`${folder}pyodide.asm.wasm`, WASM_SHARE), "application/wasm"), copy(get(library.url))]),
    ]);
    const pyodide = await loadPyodide({
      indexURL: read ? indexURL : `${indexURL}#`, // to which it adds the program's name
      stdLibURL,
      lockFileContents: { info, packages: {} },
      packageBaseUrl: at(folder).href,
      createPyodideModule,
      env: { PYTHONDONTWRITEBYTECODE: "1", ...env },
      stdout,
      stderr,
    });
    if (!read) [indexURL, stdLibURL].forEach(URL.revokeObjectURL);
    return pyodide;
  }

  const bytesOf = async ({ url }) => (read ? read(at(url)) : new Uint8Array(await (await get(url)).arrayBuffer()));
  const [pyodide, ...packed] = await Promise.all([start(), ...parts.map(bytesOf)]);
  for (const archive of archives) {
    const whole = new Uint8Array(archive.parts.reduce((sum, part) => sum + part.length, 0));
    let start = 0;
    for (const part of archive.parts) {
      decompress(pyodide._module, packed.shift(), whole.subarray(start, (start += part.length)), part.url);
    }
    unpack(pyodide.FS, whole);
  }
  pyodide.runPython(SET_UP_IMPORTS, { globals: pyodide.toPy({}) });
  return pyodide;
}

async function download(url, onBytes) {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    const chunks = [];
    for (let reader = response.body.getReader(), next; !(next = await reader.read()).done; ) {
      chunks.push(next.value);
      onBytes(next.value.length);
    }
    return new Blob(chunks);
  } catch (error) {
    throw new Error(`Cannot load ${url} (${error.message}). Reload the page to try again.`);
  }
}

function decompress(module, packed, into, name) {
  const source = module._malloc(packed.length + into.length);
  if (!source) throw new Error("The browser has too little memory for this game.");
  const target = source + packed.length;
  module.HEAPU8.set(packed, source);
  const length = module._ZSTD_decompress(target, into.length, source, packed.length);
  into.set(module.HEAPU8.subarray(target, target + into.length));
  module._free(source);
  if (length !== into.length) throw new Error(`The file ${name} is damaged. Reload the page to try again.`);
}

/** The format is that of `reactor/cli/packing/web/archives.py`. The files keep the archive's own memory. */
function unpack(FS, bytes) {
  let start = bytes.indexOf(10) + 1;
  const folders = new Set();
  for (const [place, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)))) {
    const path = `${APP}/${place}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, bytes.subarray(start, (start += size)), { canOwn: true });
  }
}
