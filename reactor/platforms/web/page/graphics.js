// A WebGL 2 context that moderngl, which is written for OpenGL 3.3, can use through Emscripten's GL functions.

const ATTRIBUTES = { majorVersion: 2, alpha: false, depth: false, antialias: false, powerPreference: "high-performance" };
const OBJECT_TABLES = ["buffers", "programs", "framebuffers", "renderbuffers", "textures", "shaders", "vaos", "samplers"];
const MAX_ANISOTROPY = 0x84ff;

/** The desktop's functions that WebGL has nothing for, with their signatures and what moderngl calls them for. */
const LACKING = {
  glGetTexImage: ["viiiii", "Texture.read"],
  glMapBufferRange: ["iiiii", "Buffer.read and Buffer.clear"],
  glPolygonMode: ["vii", "Context.wireframe"],
  glPointSize: ["vf", "Context.point_size"],
  glTexImage2DMultisample: ["viiiiii", "a texture with samples"],
};

/** Return the canvas's context, or null if the browser has no WebGL 2 that can draw into textures of floats. */
export function openContext(canvas) {
  const gl = canvas.getContext("webgl2", ATTRIBUTES);
  return gl?.getExtension("EXT_color_buffer_float") ? gl : null;
}

export class Graphics {
  #gl;
  #emscripten;

  constructor(gl, emscripten) {
    this.#gl = gl;
    this.#emscripten = emscripten;
    ignoreDesktopNames(gl);
    allowIndicesInAnyBuffer(gl);
    succeedWhileLost(gl);
    emscripten.GL.makeContextCurrent(emscripten.GL.registerContext(gl, ATTRIBUTES));
  }

  /** The pointer by which WebAssembly calls a GL function, or 0. */
  addressOf = (name) => {
    const [gl, emscripten] = [this.#gl, this.#emscripten];
    const equivalents = {
      glClampColor: ["vii", () => {}], // WebGL clamps what it reads as the format needs
      glClearDepth: ["vd", (depth) => gl.clearDepth(depth)],
      glColorMaski: ["viiiii", (_, red, green, blue, alpha) => gl.colorMask(red, green, blue, alpha)],
      glDrawBuffer: ["vi", (buffer) => gl.drawBuffers([buffer])],
    };
    if (name in equivalents) return emscripten.addFunction(equivalents[name][1], equivalents[name][0]);
    if (name in LACKING) {
      const refuse = () => {
        throw new Error(`A browser cannot do ${LACKING[name][1]}, because WebGL has no ${name}.`);
      };
      return emscripten.addFunction(refuse, LACKING[name][0]);
    }
    if (/^glGetUniform(f|i|ui)v$/.test(name)) {
      // Emscripten looks for the location in the program that is in use, whichever it is given.
      const [use, read] = ["glUseProgram", name].map((each) => emscripten.wasmTable.get(this.#find(each)));
      return emscripten.addFunction((program, ...rest) => (use(program), read(program, ...rest)), "viii");
    }
    return this.#find(name);
  };

  #find(name) {
    const emscripten = this.#emscripten;
    const text = emscripten.stringToNewUTF8(name);
    const address = emscripten._emscripten_webgl_get_proc_address(text);
    emscripten._free(text);
    return address;
  }

  /** After a lost context has come back: forget the objects that it had, and turn its extensions on again. */
  restore() {
    const { GL } = this.#emscripten;
    for (const table of OBJECT_TABLES) GL[table].fill(null);
    GL.currentContext.initExtensionsDone = false;
    GL.initExtensions(GL.currentContext);
  }
}

function wrap(gl, name, wrapper) {
  const original = gl[name].bind(gl);
  gl[name] = (...values) => wrapper(original, ...values);
}

/** moderngl asks for limits and sets switches that only the desktop has. Each would be an error in the console. */
function ignoreDesktopNames(gl) {
  const known = new Set([MAX_ANISOTROPY, ...Object.values(WebGL2RenderingContext)]);
  for (const name of ["enable", "disable"]) wrap(gl, name, (set, which) => known.has(which) && set(which));
  wrap(gl, "getParameter", (get, which) => {
    if (which !== gl.RENDERER || get(which) !== "WebKit WebGL") return known.has(which) ? get(which) : 0;
    const unmasked = gl.getExtension("WEBGL_debug_renderer_info"); // by which the engine tells a software renderer
    return get(unmasked?.UNMASKED_RENDERER_WEBGL ?? which);
  });
}

/** moderngl fills every buffer as one of vertices, which WebGL then refuses as indices. So indices get a copy. */
function allowIndicesInAnyBuffer(gl) {
  const copies = new WeakMap();
  const bind = gl.bindBuffer.bind(gl);
  const fill = gl.bufferData.bind(gl);
  let bound = null;
  wrap(gl, "bindBuffer", (_, target, buffer) => {
    if (target === gl.ARRAY_BUFFER) bound = buffer;
    if (target !== gl.ELEMENT_ARRAY_BUFFER || !buffer) return bind(target, buffer);
    if (copies.has(buffer)) return bind(target, copies.get(buffer));
    bind(gl.COPY_READ_BUFFER, buffer);
    const content = new Uint8Array(gl.getBufferParameter(gl.COPY_READ_BUFFER, gl.BUFFER_SIZE));
    gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, content);
    copies.set(buffer, gl.createBuffer());
    bind(target, copies.get(buffer));
    fill(target, content, gl.DYNAMIC_DRAW);
  });
  for (const name of ["bufferData", "bufferSubData"]) {
    wrap(gl, name, (write, target, ...rest) => {
      write(target, ...rest);
      if (target === gl.ARRAY_BUFFER && copies.has(bound)) {
        bind(gl.COPY_WRITE_BUFFER, copies.get(bound));
        write(gl.COPY_WRITE_BUFFER, ...rest);
      }
    });
  }
  wrap(gl, "deleteBuffer", (remove, buffer) => {
    if (copies.has(buffer)) remove(copies.get(buffer));
    remove(buffer);
  });
}

/** A context can be lost in the middle of a frame. That frame has to draw nothing, rather than raise in the game. */
function succeedWhileLost(gl) {
  const answers = {
    checkFramebufferStatus: () => gl.FRAMEBUFFER_COMPLETE,
    getShaderParameter: () => true,
    getProgramParameter: (_, which) => (which === gl.LINK_STATUS ? true : 0),
  };
  for (const [name, answer] of Object.entries(answers)) {
    wrap(gl, name, (ask, ...values) => {
      const result = ask(...values);
      return gl.isContextLost() ? answer(...values) : result;
    });
  }
}
