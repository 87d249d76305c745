"""Time, signals, scripts, devices, assets and the command line."""

from reactor.time import trio_emscripten  # noqa: F401

# isort: split
from reactor.annotations import annotations_of, hints_of, signature_of
from reactor.assets import AssetHandle, AssetPath, Assets, Change, read_watched
from reactor.audio.audio import Audio
from reactor.audio.bus import Bus
from reactor.audio.effects import Echo, Effect, LowPass, Reverb, effect_observers
from reactor.audio.files.clip import AudioTrack, load_clip
from reactor.audio.files.decoding import AudioFile
from reactor.audio.levels import checked_pan, checked_pitch, checked_volume
from reactor.audio.playback import Playback
from reactor.cli.main import main
from reactor.directions import angle_of, direction, polar
from reactor.display.canvas import GlCanvas
from reactor.display.cursor import Cursor, load_cursor
from reactor.display.offscreen import Picture
from reactor.display.sizes import checked_size, window_sizes
from reactor.errors import (
    AssetError,
    DisplayError,
    Gone,
    Overflow,
    ReactorError,
    RecordingError,
    SaveError,
    TranslationError,
    Unsettled,
    did_you_mean,
)
from reactor.input.actions import Actions
from reactor.input.audience import EVERYONE, NOBODY, Audience
from reactor.input.clipboard import Clipboard
from reactor.input.controls import KEYS, MOST_PLAYERS, checked_actions, control_name
from reactor.input.events import (
    ActionPress,
    CameraView,
    InputEvent,
    PixelSnap,
    PointerMove,
    PointerNudge,
    Press,
    Release,
    Repeat,
    Scroll,
    Sighting,
    StickMove,
    TextEntry,
    TouchDown,
    TouchEvent,
    TouchMove,
    TouchUp,
    TriggerMove,
    ViewChange,
)
from reactor.input.finger import Finger, Pinch
from reactor.input.input import Input
from reactor.input.keyboard import Keyboard
from reactor.input.pad import Pad
from reactor.input.player import Player
from reactor.input.pointer import Pointer
from reactor.input.recent import looking_back
from reactor.input.switch import Switch
from reactor.input.touch import POINTER_ONLY, TouchInput
from reactor.map_patterns import MapPattern
from reactor.randomness import ExactRandom
from reactor.running.launch import open_run, run
from reactor.running.playable import Description, GameAdapter, Option, OptionValue, Playable
from reactor.running.runtime import Runtime, current_runtime
from reactor.running.settings import Result, Settings
from reactor.saves.files import write_atomically
from reactor.saves.save import Save
from reactor.saves.saves import Saves
from reactor.saves.slots import SaveInfo
from reactor.scripts import introspection
from reactor.scripts.awaited import Awaited, Completion, waiting_for
from reactor.scripts.connection import Connection
from reactor.scripts.gather import Gathering, Winner, all_of, first
from reactor.scripts.listener import Listener, NextValue
from reactor.scripts.muting import is_muted, muted
from reactor.scripts.owner import (
    Owner,
    act_as,
    belongings_of,
    clock_of,
    current_owner,
    describe_owner,
    destroy_all,
    is_destroyed,
    is_frozen,
    loop_of,
)
from reactor.scripts.script import Script, script, script_names, script_of
from reactor.scripts.signal import Signal, backlog_of
from reactor.time.activity import Activity, RealTimer
from reactor.time.clock import Clock, ScaledClock
from reactor.time.loop import Loop
from reactor.time.run_state import RunState
from reactor.time.systems import Phase, System
from reactor.time.trio_internals import Sleep
from reactor.translation.files import TranslationFile
from reactor.translation.settings import checked_languages
from reactor.translation.tags import language_name
from reactor.translation.text import Translatable, tr
from reactor.translation.translator import Wording
from reactor.vectors import Pair, Vector, not_negative, number, pair, vector_of
from reactor.version import __version__ as __version__

__all__ = [
    "EVERYONE",
    "KEYS",
    "MOST_PLAYERS",
    "NOBODY",
    "POINTER_ONLY",
    "ActionPress",
    "Actions",
    "Activity",
    "AssetError",
    "AssetHandle",
    "AssetPath",
    "Assets",
    "Audience",
    "Audio",
    "AudioFile",
    "AudioTrack",
    "Awaited",
    "Bus",
    "CameraView",
    "Change",
    "Clipboard",
    "Clock",
    "Completion",
    "Connection",
    "Cursor",
    "Description",
    "DisplayError",
    "Echo",
    "Effect",
    "ExactRandom",
    "Finger",
    "GameAdapter",
    "Gathering",
    "GlCanvas",
    "Gone",
    "Input",
    "InputEvent",
    "Keyboard",
    "Listener",
    "Loop",
    "LowPass",
    "MapPattern",
    "NextValue",
    "Option",
    "OptionValue",
    "Overflow",
    "Owner",
    "Pad",
    "Pair",
    "Phase",
    "Picture",
    "Pinch",
    "PixelSnap",
    "Playable",
    "Playback",
    "Player",
    "Pointer",
    "PointerMove",
    "PointerNudge",
    "Press",
    "ReactorError",
    "RealTimer",
    "RecordingError",
    "Release",
    "Repeat",
    "Result",
    "Reverb",
    "RunState",
    "Runtime",
    "Save",
    "SaveError",
    "SaveInfo",
    "Saves",
    "ScaledClock",
    "Script",
    "Scroll",
    "Settings",
    "Sighting",
    "Signal",
    "Sleep",
    "StickMove",
    "Switch",
    "System",
    "TextEntry",
    "TouchDown",
    "TouchEvent",
    "TouchInput",
    "TouchMove",
    "TouchUp",
    "Translatable",
    "TranslationError",
    "TranslationFile",
    "TriggerMove",
    "Unsettled",
    "Vector",
    "ViewChange",
    "Winner",
    "Wording",
    "act_as",
    "all_of",
    "angle_of",
    "annotations_of",
    "backlog_of",
    "belongings_of",
    "checked_actions",
    "checked_languages",
    "checked_pan",
    "checked_pitch",
    "checked_size",
    "checked_volume",
    "clock_of",
    "control_name",
    "current_owner",
    "current_runtime",
    "describe_owner",
    "destroy_all",
    "did_you_mean",
    "direction",
    "effect_observers",
    "first",
    "hints_of",
    "introspection",
    "is_destroyed",
    "is_frozen",
    "is_muted",
    "language_name",
    "load_clip",
    "load_cursor",
    "looking_back",
    "loop_of",
    "main",
    "muted",
    "not_negative",
    "number",
    "open_run",
    "pair",
    "polar",
    "read_watched",
    "run",
    "script",
    "script_names",
    "script_of",
    "signature_of",
    "tr",
    "vector_of",
    "waiting_for",
    "window_sizes",
    "write_atomically",
]
