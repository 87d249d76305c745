"""What the reference shows. All of that is a promise to users, so the engine's own names stay out."""

from typing import NamedTuple


class Page(NamedTuple):
    subject: str
    only: str = ""  # for a package that also exports names for the engine's own use; otherwise all of `__all__`


PAGES = {
    "nodes": Page("The game, its scenes and the nodes in them."),
    "nodes.checks": Page("Checks for the properties of a node type."),
    "nodes.ui": Page("Widgets, layouts, themes and dialogs."),
    "nodes.net": Page("Replication and prediction."),
    "nodes.gym": Page("A game as an environment for Gymnasium.", "GameEnv"),
    "nodes.inspector": Page("What scripts are waiting for."),
    "reactor": Page(
        "Signals, scripts, input, sound, saves and errors.",
        """
        Signal Connection Listener RealTimer Script script first all_of Winner System Option Result
        Vector Pair angle_of direction polar ExactRandom Cursor
        Input Actions Player Switch Pad Pointer TouchInput Finger Pinch Keyboard Clipboard
        InputEvent Press Release Repeat TextEntry PointerMove PointerNudge Scroll StickMove TriggerMove
        TouchDown TouchMove TouchUp ActionPress
        Audio Bus Playback Effect Echo LowPass Reverb Assets Save Saves SaveInfo tr Translatable language_name
        ReactorError AssetError DisplayError RecordingError SaveError TranslationError Gone Overflow Unsettled
        """,
    ),
    "reactor.net": Page(
        "Messages between a server and its clients.",
        "Server Client Peer Delivery Connection Traffic Port SimulatedLink NetError Refused Disconnected",
    ),
    "physics": Page("Shapes, and the simulation without nodes."),
    "render": Page(
        "Images, effects, render passes and the layout of text.",
        """
        Image Sheet Frame Bloom Blur Vignette RenderPass Shot ShaderError glsl_header
        TextStyle Layout Carets default_font lay_out
        """,
    ),
    "exactmath": Page("Sines, logarithms and powers that are the same on every platform."),
    "pytest_reactor": Page("The pytest plugin's fixtures.", "play replay game_seed game_settings Play Replay"),
}

# Classes whose instances a user is given, and never makes. Their constructors are not shown.
GIVEN = {
    "nodes": """
        Animation Burst Contact DrawList FlowField Hits HitStop ImageLayer Light MapBody MapLayer MapObject Members
        ObjectLayer PlatformRoute PlatformWalk RayHit Route RouteStep
        SceneFileError SceneSnapshot Session Tile TileLayer TileMap Tileset TileWorld Tween Walk WorldMap
        """,
    "nodes.net": "Difference",
    "nodes.inspector": "Line Wait",
    "reactor": """
        Actions Assets Audio Bus Clipboard Connection Input Keyboard Listener Pad Playback Player Pointer Result Save
        Finger RealTimer SaveInfo Saves Script Switch TouchInput Winner
        """,
    "reactor.net": "Connection Peer Traffic",
    "physics": "Body Event Hit Joint Layers Shape Snapshot Touch",
    "render": "Carets Layout ShaderError Shot",
    "pytest_reactor": "Play Replay",
}

# Base classes whose members are shown in a subclass's entry, where users look for them.
LISTED_UNDER = {"GameContext": "Game"}

# Members and parameters that only the engine uses, by the name of the class that defines them.
INTERNAL = {
    "Actions": "state",
    "Activity": "owner clock origin ends_at elapsed",
    "Animation": "request schedule watch_frames",
    "Assets": "hold for_next_run",
    "Audio": "commands preload",
    "Bloom": "cosmetic apply",
    "Blur": "cosmetic apply",
    "BruteForce": "search",
    "Bus": "into queue commands_to_join",
    "Client": "arrived_at fail",
    "Clipboard": "holder",
    "Completion": "done complete",
    "Connection": "transport heard_at backlog queue flush transmit take",
    "CrowdColumn": "saved as_array fitted",
    "NetSignal": "decoder",
    "DrawList": """
        expires view_condition painted_areas flipbook_page clip_area
        place with_normals image_region glyphs quads custom flipbook density zoom_step areas finish
        """,
    "ExactRandom": """
        gauss_next gauss normalvariate lognormvariate expovariate paretovariate weibullvariate gammavariate betavariate
        vonmisesvariate binomialvariate
        """,
    "Game": "description",
    "GameContext": "description runtime services",
    "Grid": "reserve search search_roughly cast",
    "Image": "normals WHITE",
    "Index": "boxes found taken search search_roughly cast store overlaps is_crossed",
    "Input": "queue screen_actions apply signal_holders",
    "Keyboard": "follow_text_fields",
    "Layout": "glyphs",
    "Burst": "end_after",
    "Material": "cosmetic apply",
    "NetOverlay": "readings",
    "NormalMap": "fitted_to",
    "Playback": "track locate stopping plan_reload update_gains commands_to_join",
    "Player": "owner",
    "Pointer": "last_move audience look_at look_into_new_scenes standing_at",
    "TouchInput": "all_fingers pointer_finger",
    "Finger": "audience last_move",
    "Port": "open accept close",
    "Predicted": "predicted",
    "Property": "getter setter with_getter saved_as steps limited_by admit value_to_save",
    "Rebinder": "buttons",
    "Saves": "history apply finish",
    "Script": "owner scope task inboxes describe hold timers_of freeze_timers",
    "ShaderError": "names_its_place",
    "Shot": "renderer view shows_normal_maps draw_normals program origin_of view_of",
    "Signal": "farewell on_listen __iter__",
    "SimulatedLink": "dial open accept close",
    "Skin": "picture",
    "Switch": "held_for_anyone",
    "Synced": "predicted private is_continuous name width stored load pack unpack",
    "Theme": "primary_look on_primary",
    "TileLayer": "__iter__",
    "Tileset": "picture details alignment fits_grid keeps_aspect isometric",
    "Traffic": "count",
    "Tree": "search cast",
    "Tween": "start end curve",
    "Vector": "__setitem__",
    "Vignette": "cosmetic apply",
    "Weave": "knot_shape knot_mass points springs triangles sides knot crossed prepare",
}
