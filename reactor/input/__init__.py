"""Keys, text, the mouse, touch, gamepads and named actions, as timed events.

An event goes from a device, a bot or a recording into the `InputQueue`. When its game time comes it is recorded, and
`Input.apply` offers it to the filters and then updates the `KeyState`, the switches and the axes.

To add an input device:

1. Write a class that fits `InputDevice` in `reactor/platforms/protocols.py`, as `reactor/display/gamepads.py` does. Its
   `poll` returns events, and changes nothing in the game itself, since a replay has only the events. While the window
   lacks the focus it has to report its controls as let go, for nothing else releases them.
2. List it in `input_devices` in `reactor/platforms/desktop.py`, or in `reactor/platforms/web/platform.py`.
3. Give each of its buttons a name, and add the names to `CONTROLS` in `controls.py`. Then `Press` and `Release` are all
   that it needs: actions, rebinding, filters and recordings work with the new names. A control that is not in
   `PAD_CONTROLS` counts as a key does: all players share it, and its device is "keys".
4. For input that is no button, add a struct to `events.py` and a case to `Input.apply`. The struct goes in
   `InputEvent` if filters are to see it, and otherwise in `ExternalEvent`. Users need the former's name, so export it
   from `reactor` and list it in `tools/reference/surface.py`. An analogue value that actions can be bound to also gets
   a name in `CONTROLS`, and its case passes it to `Input._tilt`, as a trigger's does.
5. After step 3 or 4, raise `VERSION` in `reactor/running/recording.py`, since older releases cannot read such input.
   Add a sample recording to `tests/reactor/test_replay.py`, and describe it in docs/input.md and docs/replays.md.
"""
