// The mouse, a pen and fingers. A point is sent as shares of the canvas's width and height.

const BUTTONS = 5;
const NOTCH = 120; // of `wheelDelta`, which alone counts notches in the same way in every browser

export class Pointer {
  #canvas;
  #send;
  #buttons = 0;
  #mode = "visible";

  constructor(canvas, isPlaying, send) {
    this.#canvas = canvas;
    this.#send = send;
    for (const change of ["down", "move", "up", "cancel"]) {
      canvas.addEventListener(`pointer${change}`, (event) => {
        if (!isPlaying()) return;
        if (event.pointerType === "touch") send("touch", change, event.pointerId, ...this.#placeOf(event));
        else this.#onMouse(event, change);
      });
    }
    canvas.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "touch" || document.pointerLockElement) return;
      send("leave");
      this.#setButtons(0); // a drag does not leave, unless the browser has taken it away and will not report its end
    });
    const onWheel = (event) => send("scroll", event.wheelDeltaX / NOTCH, event.wheelDeltaY / NOTCH);
    canvas.addEventListener("wheel", onWheel, { passive: false });
    // These would scroll the page round a frame, move the focus, go back in the history, or open a menu.
    for (const type of ["wheel", "mousedown", "mouseup", "touchstart", "contextmenu"]) {
      canvas.addEventListener(type, (event) => event.cancelable && event.preventDefault(), { passive: false });
    }
  }

  setMode(mode) {
    this.#mode = mode;
    this.#canvas.classList.toggle("pointerless", mode !== "visible");
    if (mode === "captured") this.capture();
    else if (document.pointerLockElement) document.exitPointerLock();
  }

  /** A browser grants this only after a click, and takes it back on Escape. So each click asks again. */
  capture() {
    if (this.#mode === "captured" && !document.pointerLockElement) this.#canvas.requestPointerLock?.()?.catch(() => {});
  }

  forgetButtons() {
    this.#buttons = 0;
  }

  #onMouse(event, change) {
    if (this.#mode === "captured") {
      this.#send("nudge", event.movementX, event.movementY);
    } else if (change !== "cancel") {
      const place = this.#placeOf(event);
      this.#send("move", ...place, place.every((share) => share >= 0 && share < 1));
    }
    if (change === "down" && !document.pointerLockElement) this.#canvas.setPointerCapture(event.pointerId);
    // A second button comes as a move. One that went down elsewhere, as on the cover, never counts.
    this.#setButtons(event.button < 0 ? event.buttons & this.#buttons : event.buttons);
  }

  #setButtons(buttons) {
    for (let number = 0; number < BUTTONS; number++) {
      if ((buttons ^ this.#buttons) & (1 << number)) this.#send("button", number, Boolean(buttons & (1 << number)));
    }
    this.#buttons = buttons;
  }

  #placeOf(event) {
    const box = this.#canvas.getBoundingClientRect();
    return [(event.clientX - box.left) / (box.width || 1), (event.clientY - box.top) / (box.height || 1)];
  }
}
