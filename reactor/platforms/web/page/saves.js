// A folder for a game's saves, whose files are kept in localStorage.
//
// That is the only storage that a page can write at once. So a save is safe when `write` returns, even if the tab is
// then closed, and a refusal reaches the game as a disk's error. The engine writes a draft and renames it, so it is
// renaming that stores a file.

const FOLDER = "/saves";

export class Saves {
  #files;
  #errors;
  #notify;
  #prefix = null;
  #isLoading = false;

  constructor(pyodide, notify) {
    this.#files = pyodide.FS;
    this.#errors = pyodide.ERRNO_CODES;
    this.#notify = notify;
  }

  /** The folder of the game with this `save_name`. Other games on the same host have keys of their own. */
  folderOf(saveName) {
    if (this.#prefix === null) {
      this.#prefix = `reactor/${encodeURIComponent(saveName)}/`;
      this.#intercept(this.#files.mkdir(FOLDER));
      for (const key of storedKeys()) this.#load(key);
      addEventListener("storage", ({ key }) => key && this.#load(key)); // the same game, in another tab
    }
    return FOLDER;
  }

  #load(key) {
    const name = key.slice(this.#prefix.length);
    if (!key.startsWith(this.#prefix) || !/^[\w%-][\w%.-]*$/.test(name)) return;
    const [path, stored] = [`${FOLDER}/${name}`, localStorage.getItem(key)];
    this.#isLoading = true;
    if (stored !== null) {
      const [, time = 0, text] = stored.match(/^(?:(\d+) )?(.*)$/s);
      this.#files.writeFile(path, text);
      this.#files.utime(path, Number(time), Number(time));
    } else if (this.#files.analyzePath(path).exists) {
      this.#files.unlink(path);
    }
    this.#isLoading = false;
  }

  #intercept(folder) {
    const inMemory = folder.node_ops;
    folder.node_ops = {
      ...inMemory,
      rename: (file, to, name) => {
        this.#store(file, name, file.mtime);
        this.#remove(file.name);
        inMemory.rename(file, to, name);
      },
      unlink: (_, name) => {
        this.#remove(name);
        inMemory.unlink(folder, name);
      },
      mknod: (...values) => this.#followDate(inMemory.mknod(...values)),
    };
  }

  /** A save that is written with no change only gets a new date. */
  #followDate(file) {
    const inMemory = file.node_ops;
    file.node_ops = {
      ...inMemory,
      setattr: (_, changes) => {
        if (changes.mtime && !this.#isLoading && !isDraft(file.name)) this.#store(file, file.name, changes.mtime);
        inMemory.setattr(file, changes);
      },
    };
    return file;
  }

  #store(file, name, time) {
    const text = new TextDecoder().decode(file.contents?.subarray(0, file.usedBytes));
    this.#attempt(() => localStorage.setItem(this.#prefix + name, `${Math.round(time)} ${text}`));
  }

  #remove(name) {
    if (!this.#isLoading && !isDraft(name)) this.#attempt(() => localStorage.removeItem(this.#prefix + name));
  }

  #attempt(change) {
    try {
      change();
    } catch (error) {
      const isFull = error.name === "QuotaExceededError";
      const reason = isFull ? "the browser's storage for this site is full" : "the browser lets this page store nothing";
      this.#notify(`Your progress was not saved, because ${reason}.`);
      throw new this.#files.ErrnoError(isFull ? this.#errors.ENOSPC : this.#errors.EROFS);
    }
  }
}

const isDraft = (name) => name.endsWith(".draft");

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // storage is refused, which the first write will report
  }
}
