// What the page shows in front of the game: progress, the button that starts it, messages and tools.

const NOTICE_MS = 8000;
const TOOLS_MS = 2500;
const TOOLS_REACH = 56; // from the top edge, in CSS pixels

export const element = (id) => document.getElementById(id);

export class Cover {
  #noticeTimer;
  #toolsTimer;

  constructor() {
    addEventListener("pointermove", (event) => {
      const isFree = event.pointerType === "mouse" && !event.buttons && !document.pointerLockElement;
      if (isFree && event.clientY < TOOLS_REACH) this.#showTools();
    });
    element("again").addEventListener("click", () => location.reload());
  }

  get state() {
    return document.body.dataset.state;
  }

  show(state, status = "", error = "") {
    document.body.dataset.state = state;
    element("status").textContent = status;
    element("error").textContent = error;
  }

  progress(loaded, total) {
    Object.assign(element("progress"), { max: total, value: loaded });
    element("status").textContent = loaded < total ? `Loading, ${Math.floor((100 * loaded) / total)}%` : "Starting";
  }

  /** Say something for a while, without stopping the game. */
  notify(text) {
    Object.assign(element("notice"), { textContent: text, hidden: false });
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (element("notice").hidden = true), NOTICE_MS);
  }

  /** Offer one of the tools in the corner. */
  offer(id, action) {
    element(id).hidden = false;
    element(id).addEventListener("click", action);
    element(id).addEventListener("mousedown", (event) => event.preventDefault()); // the game keeps the focus
  }

  #showTools() {
    element("tools").classList.add("shown");
    clearTimeout(this.#toolsTimer);
    this.#toolsTimer = setTimeout(() => element("tools").classList.remove("shown"), TOOLS_MS);
  }
}
