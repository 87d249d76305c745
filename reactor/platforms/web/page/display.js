// The canvas's size, the title, full screen and the cursor's looks.

export class Display {
  /** The canvas's size, in the screen's own pixels. */
  width = 1;
  height = 1;
  #canvas;
  #gl;
  #owesFullscreen = false;

  constructor(canvas, gl) {
    this.#canvas = canvas;
    this.#gl = gl;
    this.fit();
  }

  get screenWidth() {
    return Math.max(1, Math.round(screen.width * devicePixelRatio));
  }

  get screenHeight() {
    return Math.max(1, Math.round(screen.height * devicePixelRatio));
  }

  /** Follow the window's size and density. A change clears the canvas, so a frame has to follow. */
  fit() {
    const canvas = this.#canvas;
    const box = canvas.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.width = this.#gl.drawingBufferWidth || width; // which a browser may make smaller than was asked
    this.height = this.#gl.drawingBufferHeight || height;
  }

  setTitle(title) {
    document.title = title;
  }

  /** A browser allows full screen only soon after a click or a key. If it refuses now, the next of those asks again. */
  setFullscreen(on) {
    this.#owesFullscreen = false;
    if (!document.fullscreenEnabled || on === Boolean(document.fullscreenElement)) return;
    if (!on) document.exitFullscreen();
    else if (navigator.userActivation?.isActive === false) this.#owesFullscreen = true;
    else document.documentElement.requestFullscreen().catch(() => (this.#owesFullscreen = true));
  }

  onGesture() {
    if (this.#owesFullscreen) this.setFullscreen(true);
  }

  setCursor(css) {
    this.#canvas.style.cursor = css;
  }

  /** `pixels` is Python's bytes: RGBA, with straight alpha. */
  setCursorImage(pixels, width, height, x, y) {
    const image = Object.assign(document.createElement("canvas"), { width, height });
    image.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.toJs()), width, height), 0, 0);
    this.setCursor(`url(${image.toDataURL()}) ${x} ${y}, default`);
  }
}
