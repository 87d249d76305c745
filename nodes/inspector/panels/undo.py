"""The keys and the buttons of the undo stack."""

from slimgui import imgui

from nodes.inspector import style
from nodes.inspector.editing import EditingState


def is_busy() -> bool:
    """Whether a drag or some typing is going on."""
    return imgui.is_any_item_active() or imgui.is_mouse_down(imgui.MouseButton.LEFT)


def is_pressed(key: str, *modifiers: str) -> bool:
    """Whether a key has gone down with just these modifiers. Dear ImGui takes Cmd for Ctrl on macOS."""
    return imgui.is_key_chord_pressed(imgui.Key[f"KEY_{key}"] + sum(imgui.Key[f"MOD_{each}"] for each in modifiers))


def finish_and_undo(state: EditingState) -> None:
    """Call it at the start of a frame. It makes one command of a drag that has ended."""
    if not is_busy():
        state.finish_edit()
        if is_pressed("Z", "CTRL"):
            state.undo()
        elif is_pressed("Y", "CTRL") or is_pressed("Z", "CTRL", "SHIFT"):
            state.redo()


def undo_buttons(state: EditingState) -> None:
    done, undone = state.history.done, state.history.undone
    if style.button("Undo", f"{done[-1].label if done else 'Nothing to undo'} (Ctrl+Z)", enabled=bool(done)):
        state.undo()
    imgui.same_line()
    if style.button("Redo", f"{undone[-1].label if undone else 'Nothing to redo'} (Ctrl+Y)", enabled=bool(undone)):
        state.redo()
