// Loads the game, and steps it once for each animation frame. Python sees this page as `page`.

import { Cover, element } from "./cover.js";
import { Display } from "./display.js";
import { Graphics, openContext } from "./graphics.js";
import { Input, pluggedGamepads } from "./input.js";
import { loadRuntime } from "./runtime.js";
import { Saves } from "./saves.js";
import { Sound } from "./sound.js";

const NO_WEBGL =
  "This game needs WebGL 2, which this browser lacks or has turned off. " +
  "Update the browser, or turn on its hardware acceleration.";
const EARLY_MS = 2; // by which a frame may come before its time under `?fps`

class Page {
  cover = new Cover();
  language = navigator.language;
  touchScreen = matchMedia("(pointer: coarse)").matches;
  /** The game's `Host`, of `host.py`. */
  host = null;
  /** Whether the game has stood still since its last frame. */
  wasPaused = true;
  #gl;
  #stateBeforeLoss = null;
  #period = 0;
  #due = 0;
  #awaitsSound = true;

  async load() {
    const canvas = element("canvas");
    this.#gl = openContext(canvas);
    if (!this.#gl) return this.cover.show("failed", NO_WEBGL);
    canvas.addEventListener("webglcontextlost", (event) => this.#onContextLost(event));
    canvas.addEventListener("webglcontextrestored", () => this.#onContextRestored());
    this.display = new Display(canvas, this.#gl);
    this.input = new Input(canvas, element("typing"), () => this.cover.state === "playing");
    if (document.fullscreenEnabled) {
      this.cover.offer("fullscreen", () => this.display.setFullscreen(!document.fullscreenElement));
    }

    const manifestUrl = new URL("manifest.json", location.href);
    const response = await fetch(manifestUrl, { cache: "no-cache" });
    if (!response.ok) throw new Error(`Cannot load ${manifestUrl} (${response.status}).`);
    const manifest = await response.json();
    const onProgress = (loaded, total) => this.cover.state === "loading" && this.cover.progress(loaded, total);
    this.pyodide = await loadRuntime(manifest, manifestUrl, { onProgress, stdout: console.log, stderr: console.warn });
    await this.input.readLayout();
    while (this.#gl.isContextLost()) await nextEvent(canvas, "webglcontextrestored");
    this.graphics = new Graphics(this.#gl, this.pyodide._module);
    this.saves = new Saves(this.pyodide, (text) => this.cover.notify(text));
    this.sound = new Sound(this.pyodide.FS, manifest, manifestUrl);

    const { root, entry, asset_folder } = manifest.game;
    this.host = this.pyodide.pyimport("reactor.platforms.web.host").Host(this);
    this.#call("open", root, entry, asset_folder, location.search);
    if (this.host.settings?.record) this.cover.offer("save-recording", () => this.#saveRecording());
    if (this.cover.state !== "loading") return;
    if (manifest.has_sounds) this.sound.start();
    this.#waitForPlayer(manifest.has_sounds);
  }

  end() {
    this.#stop("ended", "The game has ended.");
  }

  fail(message, status = "The game has stopped because of an error.") {
    console.error(message);
    this.#stop("failed", status, message);
  }

  #stop(state, status, error) {
    this.#stateBeforeLoss = null;
    this.input?.setCursorMode("visible");
    this.input?.wantText(false);
    this.sound?.close();
    this.cover.show(state, status, error);
  }

  /** Sound needs a click or a key, and a game should not begin before its player is there. */
  #waitForPlayer(hasSounds) {
    const { autopilot, fps } = this.host.settings;
    this.#period = fps ? 1000 / fps : 0;
    this.cover.show("ready", this.touchScreen ? "Tap to play" : "Click to play");
    if (autopilot) this.#play();
    if (autopilot && hasSounds) this.cover.notify(this.touchScreen ? "Tap for sound" : "Click for sound");
    element("cover").addEventListener("click", (event) => event.target.href || this.#play());
    addEventListener("keydown", (event) => {
      const isForPage = ["Tab", "Shift", "Escape"].includes(event.key) || event.target.closest("a, nav");
      if (this.cover.state !== "ready" || isForPage || /^F\d/.test(event.key)) return;
      if (event.ctrlKey || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.#play();
    });
    for (const type of ["keydown", "pointerdown", "pointerup", "click"]) {
      addEventListener(type, () => this.cover.state === "playing" && this.#onGesture());
    }
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange());
    addEventListener("pagehide", () => this.#call("close"));
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    requestAnimationFrame(this.#onFrame);
  }

  #play() {
    if (this.cover.state !== "ready") return;
    this.cover.show("playing");
    this.sound.whenReady().then(() => (this.#awaitsSound = false));
  }

  #onGesture() {
    this.display.onGesture();
    this.input.onGesture();
    this.sound.onGesture();
  }

  #onFrame = (now) => {
    requestAnimationFrame(this.#onFrame);
    const { state } = this.cover;
    if (state === "ready" && pluggedGamepads().some((pad) => pad.buttons.some((each) => each.pressed))) this.#play();
    const isPaused = state !== "playing" || document.hidden || this.#awaitsSound;
    this.#setPaused(isPaused);
    if (isPaused || now < this.#due - EARLY_MS) return;
    this.#due = Math.max(this.#due + this.#period, now);
    this.#call("frame");
    this.wasPaused = false;
  };

  #setPaused(isPaused) {
    this.sound.setPaused(isPaused);
    this.wasPaused ||= isPaused;
  }

  /** A hidden page gets no frames, so the game hears now that it has lost the focus, and can pause itself or save. */
  #onVisibilityChange() {
    this.input.setFocus(!document.hidden && document.hasFocus());
    if (document.hidden) this.#setPaused(true);
    if (document.hidden && this.cover.state === "playing") this.#call("refresh");
  }

  #onContextLost(event) {
    event.preventDefault(); // which asks for it back
    if (!["ready", "playing"].includes(this.cover.state)) return;
    this.#stateBeforeLoss = [this.cover.state, element("status").textContent];
    this.cover.show("paused", "The browser has reset its graphics. The game goes on when they are back.");
  }

  #onContextRestored() {
    if (!this.#stateBeforeLoss) return;
    this.cover.show(...this.#stateBeforeLoss);
    this.#stateBeforeLoss = null;
    this.graphics.restore();
    this.#call("restore_graphics");
  }

  /** The host reports the game's own errors. What is caught here, such as a lack of memory, has ended Python. */
  #call(method, ...values) {
    if (["ended", "failed"].includes(this.cover.state)) return;
    try {
      this.display.fit();
      this.host[method](...values);
    } catch (error) {
      this.fail(String(error.cause ?? error));
    }
  }

  #saveRecording() {
    const href = URL.createObjectURL(new Blob([this.host.recording()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: `${document.title}.jsonl` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

const nextEvent = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** For tests, and for the browser's console. */
const page = (globalThis.reactor = new Page());
page.load().catch((error) => page.fail(error.message ?? String(error), "The game could not be loaded."));
