"""The platform of Linux, macOS and Windows."""

from contextlib import ExitStack

from reactor.assets import Assets
from reactor.platforms.clocks import WallClock
from reactor.platforms.jobs import start_job
from reactor.platforms.protocols import Platform
from reactor.running.playable import Description
from reactor.saves.names import users_folder
from reactor.translation.system import system_language


def open_desktop(description: Description, closing: ExitStack) -> Platform:
    from reactor.audio.output.device import DeviceOutput, serve_if_asked

    serve_if_asked()
    device = DeviceOutput()  # first, so that its process starts while the window's libraries load
    closing.callback(device.close)

    from reactor.display.window import DesktopWindow  # before any other import of glfw, for its error message

    window = DesktopWindow(description)
    closing.callback(window.close)

    from reactor.display.gamepads import Gamepads
    from reactor.display.glfw_gamepads import GlfwGamepads
    from reactor.display.pad_table import PadTable

    gamepads = GlfwGamepads(PadTable(description.gamepad_mappings, Assets(description.folder)))

    return Platform(
        window=window,
        input_devices=[window.input, Gamepads(gamepads.read, lambda: window.input.focused)],
        sound_device=device,
        storage=users_folder,
        system_language=system_language,
        start_job=start_job,
        # Slightly above the screen's rate, so that where vsync works it alone sets the pace.
        frame_clock=lambda fps: WallClock(fps, lambda: window.refresh_rate + 1),
    )
