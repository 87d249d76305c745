// The page's end of the sound. Commands go from `sound.py` to the mixer's worker, which feeds the worklet directly.

const RATE = 48000;
const PATIENCE_MS = 3000; // for the mixer, after the player has asked to begin
const TAIL_MS = 200; // for a fade, or the last sounds, to reach the speakers

export class Sound {
  /** The `AudioContext`, and the node whose output it plays. */
  context = null;
  node = null;
  isReady = false;
  #files;
  #runtime;
  #hasStarted = false;
  #worker = null;
  #early = []; // messages for the worker, until it exists
  #isClosed = false;
  #reports = [];
  #paused = true;
  #timer;
  #settle;
  #settled = new Promise((resolve) => (this.#settle = resolve));

  /** `files` is the game's file system. */
  constructor(files, manifest, manifestUrl) {
    this.#files = files;
    this.#runtime = { manifest, manifestUrl: String(manifestUrl) };
  }

  /** Start the mixer, once. Its worker loads a second Python, so this comes after the first frame. */
  async start() {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    try {
      if (!isSecureContext) throw new Error("a browser plays it only in a page that is served over https");
      const context = (this.context = new AudioContext({ sampleRate: RATE }));
      await context.audioWorklet.addModule(new URL("sound_worklet.js", import.meta.url));
      if (this.#isClosed) return;
      const { port1: mixer, port2: player } = new MessageChannel();
      this.node = new AudioWorkletNode(context, "block-player", {
        numberOfInputs: 0,
        outputChannelCount: [2],
        processorOptions: { period: context.baseLatency },
      });
      this.node.port.postMessage({ mixer, paused: this.#paused }, [mixer]);
      this.node.connect(context.destination);
      this.#worker = new Worker(new URL("sound_worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#take(data);
      this.#worker.onerror = (event) => this.#take({ status: "never", detail: event.message ?? "no worker started" });
      this.#post({ ...this.#runtime, player }, [player]);
      for (const message of this.#early.splice(0)) this.#post(...message);
    } catch (error) {
      this.#take({ status: "never", detail: error.message });
    }
  }

  /** A browser lets sound begin only from a click, a tap or a key. */
  onGesture() {
    if (!this.#isClosed && this.context?.state !== "running") this.context?.resume();
  }

  /** Resolves when the game's first sounds would be heard from their start, or when that is not worth waiting for. */
  async whenReady() {
    if (!this.#hasStarted) return;
    await Promise.race([this.#settled, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  }

  /** The mix stands still while the game does, and goes on from the same sample. */
  setPaused(paused) {
    if (paused === this.#paused || this.#isClosed) return;
    this.#paused = paused;
    this.node?.port.postMessage({ paused });
    clearTimeout(this.#timer);
    if (paused) this.#timer = setTimeout(() => this.context?.suspend(), TAIL_MS);
    else this.context?.resume();
  }

  get running() {
    return this.isReady && this.context.state === "running";
  }

  sendFile(path) {
    const contents = this.#files.readFile(path);
    this.#post({ path, contents }, [contents.buffer]);
  }

  sendCommands(bytearray) {
    const commands = bytearray.toJs();
    this.#post({ commands }, [commands.buffer]);
  }

  restartMixer() {
    this.#post({ restart: true });
  }

  takeReport() {
    return this.#reports.shift();
  }

  #post(...message) {
    if (this.#worker) this.#worker.postMessage(...message);
    else if (!this.#isClosed) this.#early.push(message);
  }

  #take(report) {
    this.isReady = report.status === "ready";
    this.#settle();
    if (this.isReady) return;
    this.#reports.push(report);
    this.close();
  }

  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.isReady = false;
    this.#settle();
    clearTimeout(this.#timer);
    setTimeout(() => {
      this.#worker?.terminate();
      this.context?.close();
    }, TAIL_MS);
  }
}
