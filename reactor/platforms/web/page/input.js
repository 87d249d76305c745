// Gathers the player's input between frames, as the events that `input.py` reads.

import { Keyboard } from "./keyboard.js";
import { Pointer } from "./pointer.js";

export class Input {
  #events = [];
  #keyboard;
  #pointer;
  #layout = {};
  #unmapped = new Set();

  /** While `isPlaying()` is false, keys and pointers belong to the page. */
  constructor(canvas, typing, isPlaying) {
    const send = (...event) => this.#events.push(event);
    this.#keyboard = new Keyboard(canvas, typing, isPlaying, send);
    this.#pointer = new Pointer(canvas, isPlaying, send);
    addEventListener("blur", () => this.setFocus(false));
    addEventListener("focus", () => this.setFocus(true));
  }

  /** Only some browsers tell a page its keyboard's layout, and in a frame they may refuse. */
  async readLayout() {
    this.#layout = Object.fromEntries((await navigator.keyboard?.getLayoutMap().catch(() => [])) ?? []);
  }

  layout() {
    return JSON.stringify(this.#layout);
  }

  take() {
    return JSON.stringify(this.#events.splice(0));
  }

  /** Without the focus, the game lets go of all that is held. */
  setFocus(focused) {
    this.#events.push(["focus", focused]);
    if (!focused) this.#pointer.forgetButtons();
  }

  onGesture() {
    this.#keyboard.focus();
    this.#pointer.capture();
  }

  gamepads() {
    const pads = [];
    for (const pad of pluggedGamepads()) {
      if (pad.mapping === "standard") {
        pads.push([pad.index, pad.id, pad.buttons.map((button) => button.value || Number(button.pressed)), pad.axes]);
      } else if (!this.#unmapped.has(pad.id)) {
        this.#unmapped.add(pad.id);
        console.warn(`reactor: the gamepad "${pad.id}" is ignored, because this browser does not know its buttons`);
      }
    }
    return JSON.stringify(pads);
  }

  claim = (codes) => this.#keyboard.claim(codes.split(" "));
  copy = (text) => this.#keyboard.copy(text);
  wantText = (wanted) => this.#keyboard.wantText(wanted);
  setCursorMode = (mode) => this.#pointer.setMode(mode);
}

export function pluggedGamepads() {
  try {
    return navigator.getGamepads().filter((pad) => pad?.connected);
  } catch {
    return []; // a frame may be denied them, and a page that is not on https has none
  }
}
