"""A game for the tests of sound in a browser, and a recorder of what its page sends to the speakers."""

import base64

import numpy as np
import soundfile

GAME = """
import numpy as np
import trio

from nodes import Game, Scene, Sound
from reactor import Echo, Effect, LowPass, script


class Gain(Effect):
    def __init__(self, gain):
        self.gain = gain

    def process(self, samples):
        return np.tanh(samples * self.gain)


class Stage(Scene):
    '''All that is on the left begins at time 0. The right has only what is played later.'''

    def start(self):
        audio = self.game.audio
        audio.music.add_effect(LowPass(3_000))
        audio.music.add_effect(Gain(0.5))
        audio.add_bus("cave").add_effect(Echo(0.05))
        Sound("music.ogg", loop=True, loop_start=2.5, pan=-1, bus="music").play(start=10.5)
        Sound("hum.flac", loop=True, pan=-1, pitch=1.1, volume=0.3, bus="cave").play(fade=0.2)
        self.lengths = [Sound(name).seconds for name in ("music.ogg", "hum.flac", "blip.wav", "a.mp3", "a.opus")]

    def play(self, name):
        Sound(name, pan=1).play(owner=self)

    def add_gain(self, gain):
        self.game.audio.master.add_effect(Gain(gain), owner=self)


game = Game(Stage, size=(64, 64))
"""

_RECORDER = """async () => {
  const code = `registerProcessor("recorder", class extends AudioWorkletProcessor {
    process([[left, right]]) { if (left) this.port.postMessage([currentTime, left, right]); return true; }
  })`;
  const { context, node } = reactor.sound;
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  const recorder = new AudioWorkletNode(context, "recorder");
  Object.assign(globalThis, { recorded: [], heard: 0, recordedFrom: null, recordedUntil: 0 });
  recorder.port.onmessage = ({ data: [time, left, right] }) => {
    recorded.push(left, right);
    recordedFrom ??= time;
    recordedUntil = time;
    heard += left.filter((sample) => Math.abs(sample) > 1e-12).length / context.sampleRate;
  };
  node.connect(recorder).connect(context.destination);
}"""


def write_game(folder):
    folder.mkdir(parents=True)
    (folder / "sounds.py").write_text(GAME)
    for name, rate, seconds, hertz in [
        ("music.ogg", 44_100, 11.3, (220, 330)),
        ("hum.flac", 22_050, 0.37, (500,)),
        ("blip.wav", 48_000, 0.05, (1_000,)),
        ("late.ogg", 44_100, 9.9, (700, 900)),
        ("a.mp3", 44_100, 0.51, (440,)),
        ("a.opus", 48_000, 0.33, (440,)),
    ]:
        time = np.arange(round(rate * seconds)) / rate
        form = {"format": "OGG", "subtype": "OPUS"} if name.endswith(".opus") else {}
        soundfile.write(folder / name, 0.3 * np.cos(2 * np.pi * np.outer(time + time**2 / 40, hertz)), rate, **form)
    return folder / "sounds.py"


def start_recording(game):
    """Wait for the mixer of a page that has yet to be clicked, and record all that it plays. `heard` is in seconds."""
    game.wait("reactor.sound.isReady")
    game.frame.evaluate(_RECORDER)


def recording(game):
    """Frames by channels."""
    text = game.frame.evaluate("""() => new Promise((resolve) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result) });
      reader.readAsDataURL(new Blob(recorded));
    })""")
    quanta = np.frombuffer(base64.b64decode(text.partition(",")[2]), np.float32).reshape(-1, 2, 128)
    return quanta.transpose(0, 2, 1).reshape(-1, 2)


def stall(game, seconds):
    """Keep the page's thread busy while so many seconds are played, and return that stretch of the recording."""
    start, end = game.frame.evaluate(
        """(seconds) => {
          const { context } = reactor.sound, start = context.currentTime;
          while (context.currentTime < start + seconds);
          return [start, context.currentTime];
        }""",
        seconds,
    )
    game.wait(f"recordedUntil > {end}")
    first = game.frame.evaluate("recordedFrom")
    return slice(round((start - first) * 48_000), round((end - first) * 48_000))


def without_gaps(channel):
    """The samples of a sound that is never silent, and the place of each gap among them."""
    is_silent = np.abs(channel) < 1e-12  # effects keep their tails from reaching 0
    is_gap = is_silent & (np.roll(is_silent, 1) | np.roll(is_silent, -1))
    places = np.flatnonzero(~is_gap)
    return channel[places], np.flatnonzero(np.diff(places) > 1) + 1
