// Plays the blocks of the mix, and asks the mixer's worker for as many as it needs to hold.

const BLOCK = 480; // frames
const FADE = 128; // frames over which sound comes and goes, so that a pause or an underrun does not click
const SPARE_BLOCKS = 3; // beyond what the output takes at a time
const MOST_BLOCKS = 24;
const CALM_BLOCKS = 300; // after so many with no underrun, it holds one fewer

class BlockPlayer extends AudioWorkletProcessor {
  blocks = []; // each has its left channel and then its right
  place = 0; // in the first block
  played = 0;
  calm = 0;
  gain = 0;
  paused = true;
  starved = true;

  constructor({ processorOptions: { period } }) {
    super();
    this.held = this.least = Math.ceil((period * sampleRate) / BLOCK) + SPARE_BLOCKS;
    this.port.onmessage = ({ data }) => {
      this.paused = data.paused;
      if (!data.mixer) return;
      this.mixer = data.mixer;
      this.mixer.onmessage = (event) => this.blocks.push(event.data);
      this.ask();
    };
  }

  process(_inputs, [[left, right]]) {
    if (this.starved) {
      this.starved = this.blocks.length < this.held;
    } else if (!this.paused && this.blocks.length * BLOCK - this.place < left.length + FADE) {
      this.starved = true;
      this.least = Math.max(this.least, Math.min(this.held + 1, MOST_BLOCKS / 2)); // not back to what has failed
      this.held = Math.max(this.least, Math.min(2 * this.held, MOST_BLOCKS));
      this.calm = 0;
      this.ask();
    }
    const step = (this.paused || this.starved ? -1 : 1) / FADE;
    for (let frame = 0; frame < left.length; frame++) {
      this.gain = this.blocks.length ? Math.max(0, Math.min(this.gain + step, 1)) : 0;
      if (!this.gain) break;
      left[frame] = this.blocks[0][this.place] * this.gain;
      right[frame] = this.blocks[0][BLOCK + this.place] * this.gain;
      if (++this.place === BLOCK) this.endBlock();
    }
    return true;
  }

  endBlock() {
    this.blocks.shift();
    this.place = 0;
    this.played++;
    if (++this.calm % CALM_BLOCKS === 0) this.held = Math.max(this.least, this.held - 1);
    this.ask();
  }

  /** Say how many blocks should have been sent since the start. */
  ask() {
    this.mixer.postMessage(this.played + this.held);
  }
}

registerProcessor("block-player", BlockPlayer);
