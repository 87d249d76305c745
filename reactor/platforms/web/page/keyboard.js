// Keys, typing, input methods, a phone's keyboard and the clipboard.

/** The text field always holds this, so that a phone's Backspace, which is no key, has something to remove. */
const FILLER = "\u200b";
const BROWSERS_KEYS = ["F5", "F11", "F12"];
/** With Control or Command: the clipboard, reloading, the address bar, zooming and the developer's tools. */
const BROWSERS_SHORTCUTS = /^[cvxrlij0+=-]$/;
const MODIFIER = /^(Shift|Control|Alt|Meta)/;

export class Keyboard {
  #canvas;
  #typing;
  #send;
  #claimed = [];
  #wantsText = false;
  #isPasteShortcut = false;
  #downWithCommand = new Set();

  /** `typing` is a text field, which has the focus while the game wants text. */
  constructor(canvas, typing, isPlaying, send) {
    this.#canvas = canvas;
    this.#typing = typing;
    this.#send = send;
    typing.value = FILLER;
    addEventListener("keydown", (event) => isPlaying() && this.#onDown(event));
    addEventListener("keyup", (event) => this.#onUp(event));
    addEventListener("paste", (event) => {
      event.preventDefault();
      if (isPlaying()) send("paste", event.clipboardData.getData("text/plain"), this.#isPasteShortcut);
    });
    typing.addEventListener("compositionstart", () => typing.classList.add("composing"));
    typing.addEventListener("compositionend", () => this.#takeTyping());
    typing.addEventListener("input", (event) => event.isComposing || this.#takeTyping());
  }

  /** Keep these keys from the browser, whatever it would do with them. */
  claim(codes) {
    this.#claimed = codes;
  }

  wantText(wanted) {
    this.#wantsText = wanted;
    if (document.hasFocus()) this.focus();
  }

  /** A phone shows its keyboard only for a field that is given the focus during a tap. */
  focus() {
    (this.#wantsText ? this.#typing : this.#canvas).focus({ preventScroll: true });
  }

  /** The old way needs no https, and no permission in a frame. The new one needs no recent key or click. */
  copy(text) {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", fill);
    const refused = () => console.warn("reactor: this browser did not let the game copy to the clipboard");
    if (!isCopied) (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(refused);
  }

  #onDown(event) {
    if (event.isComposing || event.keyCode === 229) return; // an input method has the key
    const { key = "", shiftKey, altKey, metaKey } = event;
    const code = event.code || key; // a phone's Enter has no place
    const isAltGr = event.getModifierState("AltGraph") || (event.ctrlKey && altKey);
    const isShortcut = (event.ctrlKey || metaKey) && !isAltGr;
    const letter = /^[ -~]$/.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
    const isMenuKey = altKey && !isAltGr && /^[a-z0-9]$/i.test(key); // on a Mac, Option types other characters
    this.#isPasteShortcut = isShortcut && letter === "v";
    if (metaKey && !MODIFIER.test(code)) this.#downWithCommand.add(code);
    this.#send("down", code, key, event.repeat, !(shiftKey || altKey || isAltGr || isShortcut));
    if ([...key].length === 1 && !isShortcut && !isMenuKey) this.#send("text", key);

    const isClipboards = (isShortcut && "cvx".includes(letter)) || (shiftKey && key === "Insert");
    const isBrowsers = BROWSERS_KEYS.includes(code) || (isShortcut && BROWSERS_SHORTCUTS.test(letter));
    if (!(isClipboards || key === "Dead" || (isBrowsers && !this.#claimed.includes(code)))) event.preventDefault();
  }

  #onUp(event) {
    this.#isPasteShortcut = false;
    this.#send("up", event.code || event.key);
    if (event.key === "Meta") {
      for (const code of this.#downWithCommand) this.#send("up", code); // a Mac reports no release under Command
      this.#downWithCommand.clear();
    }
  }

  #takeTyping() {
    const { value } = this.#typing;
    if (!value) {
      this.#send("down", "Backspace", "Backspace", false, false);
      this.#send("up", "Backspace");
    } else if (value !== FILLER) {
      this.#send("text", value.replace(FILLER, ""));
    }
    this.#typing.value = FILLER;
    this.#typing.classList.remove("composing");
  }
}
