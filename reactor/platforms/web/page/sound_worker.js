// The mixer's worker: a Python of its own, which keeps the worklet supplied whatever the game is doing.

import { loadRuntime } from "./runtime.js";

const early = [];
self.onmessage = ({ data }) => {
  early.push(data);
  if (early.length === 1) serve(data).catch((error) => report("never", `the mixer could not start (${error.message})`));
};

function report(status, detail) {
  self.postMessage({ status, detail });
  if (status !== "ready") self.close();
}

async function serve({ manifest, manifestUrl, player }) {
  const only = manifest.mixer;
  const pyodide = await loadRuntime(manifest, manifestUrl, { only, stdout: console.log, stderr: console.error });
  const { WorkerMixer } = pyodide.pyimport("reactor.platforms.web.sound_worker");
  let mixer = WorkerMixer(report);
  let sent = 0;

  function supply(wanted) {
    for (let array; sent < wanted && (array = mixer.mix()); sent++) {
      const block = array.toJs();
      array.destroy();
      player.postMessage(block, [block.buffer]);
    }
  }

  // A message to itself lets those of the worklet in between two steps, without the delay of a timer.
  const { port1: nextStep, port2: steps } = new MessageChannel();
  let stepping = false;
  function step() {
    stepping = mixer.step();
    if (stepping) nextStep.postMessage(null);
  }
  steps.onmessage = step;

  function take({ path, contents, commands, restart }) {
    if (path) {
      pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      pyodide.FS.writeFile(path, contents, { canOwn: true });
    } else if (restart) {
      mixer.destroy();
      mixer = WorkerMixer(report);
    } else {
      mixer.receive(commands);
      if (!stepping) step();
    }
  }

  early.splice(0).slice(1).forEach(take);
  while (mixer.step()); // so that the game's first sounds begin together
  self.onmessage = ({ data }) => take(data);
  player.onmessage = ({ data }) => supply(data);
  report("ready");
}
