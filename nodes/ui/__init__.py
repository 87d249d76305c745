"""User interfaces: widgets, their layout and themes, and dialogs that are awaited.

`nodes` has `Button`, so this package is always imported. Its modules are loaded only as their names are asked for.
"""

from typing import TYPE_CHECKING

from nodes.core.lazy_exports import lazy_exports

_MODULES = {
    "bots": ("click", "drag", "find", "hover", "type_in"),
    "button": ("Button",),
    "column": ("Column",),
    "containers": ("Canvas", "Grid", "Panel", "Row", "Stack"),
    "controls": ("Slider", "Toggle"),
    "dialogs": ("Dialog",),
    "questions": ("ask", "menu", "prompt"),
    "displays": ("Image", "ProgressBar", "Text"),
    "field": ("TextField",),
    "flow": ("Flow",),
    "lists": ("ListView",),
    "rebinding": ("Rebinder",),
    "scrolling": ("ScrollView",),
    "theme": ("DARK", "LIGHT", "Skin", "Theme"),
    "touch_button": ("TouchButton",),
    "touch_controls": ("TouchControls",),
    "touch_stick": ("TouchStick",),
    "widget": ("Drop", "Widget", "WidgetOptions"),
}

if TYPE_CHECKING:  # which is also how a packed game finds them
    from nodes.ui.bots import click, drag, find, hover, type_in
    from nodes.ui.button import Button
    from nodes.ui.column import Column
    from nodes.ui.containers import Canvas, Grid, Panel, Row, Stack
    from nodes.ui.controls import Slider, Toggle
    from nodes.ui.dialogs import Dialog
    from nodes.ui.displays import Image, ProgressBar, Text
    from nodes.ui.field import TextField
    from nodes.ui.flow import Flow
    from nodes.ui.lists import ListView
    from nodes.ui.questions import ask, menu, prompt
    from nodes.ui.rebinding import Rebinder
    from nodes.ui.scrolling import ScrollView
    from nodes.ui.theme import DARK, LIGHT, Skin, Theme
    from nodes.ui.touch_button import TouchButton
    from nodes.ui.touch_controls import TouchControls
    from nodes.ui.touch_stick import TouchStick
    from nodes.ui.widget import Drop, Widget, WidgetOptions
else:
    __getattr__ = lazy_exports(__name__, _MODULES)

    def __dir__() -> list[str]:
        return list(__all__)


__all__ = [
    "DARK",
    "LIGHT",
    "Button",
    "Canvas",
    "Column",
    "Dialog",
    "Drop",
    "Flow",
    "Grid",
    "Image",
    "ListView",
    "Panel",
    "ProgressBar",
    "Rebinder",
    "Row",
    "ScrollView",
    "Skin",
    "Slider",
    "Stack",
    "Text",
    "TextField",
    "Theme",
    "Toggle",
    "TouchButton",
    "TouchControls",
    "TouchStick",
    "Widget",
    "WidgetOptions",
    "ask",
    "click",
    "drag",
    "find",
    "hover",
    "menu",
    "prompt",
    "type_in",
]
