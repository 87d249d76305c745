import numpy as np
import pytest

from tests.kit import save_sound, write_game
from tests.reactor.audio.signals import tone
from tools.windows.wine import windows_path


def test_the_mixers_process_plays_a_tone_through_portaudio_and_windows_own_sound(wine, windows_python, tmp_path):
    save_sound(tmp_path / "tone.wav", tone(1_000, 48_000))
    source = f"""
        import numpy as np
        import reactor.audio.output.device

        reactor.audio.output.device.PATIENCE_SECONDS = 600  # for the process to start, however busy the machine is

        async def main(game):
            Sound("tone.wav", loop=True).play()
            while np.count_nonzero(np.fromfile({windows_path(wine.sound)!r}, np.float32)) < 48_000:
                await trio.sleep(0.2)

        game = Game(main, size=(32, 32))
    """
    wine.sound.write_bytes(b"")
    run = wine.run(windows_python, "-m", "reactor", write_game(tmp_path, source), "--fps", 10, timeout=240)
    assert (run.returncode, run.stderr) == (0, "")
    left = np.fromfile(wine.sound, np.float32)[::2]
    loudest = np.argmax(np.abs(np.fft.rfft(left))) * 48_000 / len(left)
    assert loudest == pytest.approx(1_000, abs=20)  # gaps on a busy machine spread it a little
