import pytest


@pytest.fixture
def imgui_context():
    """Dear ImGui with nothing to draw on."""
    from slimgui import imgui

    from nodes.inspector import style

    context, io = style.create_context(), imgui.get_io()
    io.display_size = 1200, 4_000
    io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES | imgui.BackendFlags.RENDERER_HAS_VTX_OFFSET
    yield
    imgui.destroy_context(context)
