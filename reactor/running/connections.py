"""Connecting a new run to its devices, its recording and its replay."""

from contextlib import ExitStack, closing
from pathlib import Path

from reactor.running.digest_checks import DigestChecks
from reactor.running.input_history import HistoryClipboard
from reactor.running.recording import Recorder
from reactor.running.runtime import Runtime
from reactor.time.systems import Phase


def attach_devices(runtime: Runtime, keeps_history: bool) -> None:
    application, game_input = runtime.application, runtime.input
    for device in application.devices.inputs:
        device.attach(game_input)
    if keeps_history and application.devices.inputs:
        clipboard = game_input.clipboard
        clipboard.holder = HistoryClipboard(clipboard.holder, application.history, runtime.loop)
    if application.layout is None:
        application.layout = game_input.state.layout
    game_input.state.layout = application.layout


def open_recorder(runtime: Runtime, stack: ExitStack) -> Recorder | None:
    """After a restart the recording starts again too."""
    application, description = runtime.application, runtime.game.description
    if (path := runtime.settings.record) is None:
        return None
    secrets = {option.name for option in description.options if option.is_secret}
    options = {name: value for name, value in runtime.options.items() if name not in secrets}
    layout, desktop = runtime.input.state.layout, application.desktop_size
    locale, touch_screen = application.locale, application.touch_screen
    recorder = Recorder(Path(path), description.title, runtime.seed, options, layout, desktop, locale, touch_screen)
    return stack.enter_context(closing(recorder))


def connect_input(runtime: Runtime, recorder: Recorder | None) -> DigestChecks:
    """Return what writes the recording's digests, or compares the replay's."""
    history, replay = runtime.application.history, runtime.application.replay
    queue, saves = runtime.input_queue, runtime.saves
    checks = DigestChecks(runtime.digest, runtime.game.description.title, recorder, replay)
    if recorder is not None or replay is not None:
        runtime.loop.add_system(checks, Phase.CHECKS)
    if recorder is not None:
        queue.due.connect(recorder.write)
        saves.history.record = recorder.write
    queue.due.connect(runtime.input.apply)
    queue.due.connect(runtime.window_input.apply)
    queue.due.connect(saves.apply)
    saves.history.first_found, saves.history.failures = history.saves, history.save_failures
    if replay is not None:
        saves.history.recorded = replay.saves
        for event in replay.inputs:
            queue.send(event)
        queue.sealed = True
    return checks
