"""The user's own GLSL."""

import copy
import linecache
import math
import os
import re
import sys
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, Self

import numpy as np

from nodes.core.asset import Asset, loaded
from nodes.core.registry import register
from nodes.core.render_texture import texture_of
from reactor import AssetPath, Vector, current_runtime, did_you_mean
from render import Image, Renderer, Resource, Shader, ShaderError, Surface, Uniforms, load_image, load_shader

_SHADE = re.compile(r"\bvec4\s+shade\s*\(")


@register
class Material(Resource):
    """GLSL that defines `vec4 shade(vec4 color, vec2 uv)`: the name of a file, or the code itself.

    Its uniforms are its attributes, which can be set and tweened. Nodes take it as `material`, and scenes and the game
    among their `effects`.
    """

    cosmetic = True
    _source: Shader | Asset[Shader]
    _checked_shader: Shader | None
    _uniforms: dict[str, Any]
    _gl_values: dict[str, Any]
    _for_batches: Uniforms

    def __init__(self, shader: AssetPath, /, **uniforms: Any) -> None:
        is_code = isinstance(shader, str) and "{" in shader
        source = _inline(os.fspath(shader)) if is_code else Asset(shader, "shader", load_shader)
        vars(self).update(_source=source, _checked_shader=None, _uniforms=dict(uniforms), _gl_values={})
        vars(self).update(_for_batches=Uniforms())
        check_if_loadable(self)

    def __getattr__(self, name: str) -> Any:
        given = self.__dict__.get("_uniforms", ())
        if name in given:
            if type(value := given[name]) is not float and _is_mutable(value):  # the caller may change it in place
                self._note_change()
            return value
        if (shader := vars(self).get("_checked_shader")) is not None and (
            zero := _initial_value(shader, name)
        ) is not None:
            return zero
        raise AttributeError(f'this material has been given no "{name}"{did_you_mean(name, given)}')

    def __setattr__(self, name: str, value: Any) -> None:
        self._note_change()
        if (shader := self._checked_shader) is None:
            self._uniforms[name] = value
            return
        is_ready = _is_gl_value(shader.uniforms.get(name), value)
        fitted = self._gl_values[name] = value if is_ready else _gl_value_or_reader(shader, name, value)
        self._uniforms[name] = value
        if (own := shader.own_uniforms.by_name.get(name)) is None or callable(fitted) or not self._for_batches.shared:
            self._update_batches(shader)
        else:
            self._for_batches.write(own.first, fitted if len(own.default) > 1 else (fitted,))

    def __dir__(self) -> list[str]:
        return list(self._uniforms)

    def __copy__(self) -> Self:
        """The same code, with uniforms of its own. Copies that differ only in floats and vectors share a draw call."""
        twin = Resource.__new__(self.__class__)
        vars(twin).update(vars(self), _for_batches=Uniforms())
        twin._snapshot()()
        check_if_loadable(twin)
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def apply(self, renderer: Renderer, source: Surface, target: Surface, density: float) -> None:
        """Shade a whole picture, as one of the `effects`."""
        renderer.copy(source, target, None, *self._shading(), density)

    def _snapshot(self) -> Callable[[], None]:
        """The snapshot has copies of the lists and arrays among the uniforms, which may be changed in place."""
        given = vars(self).get("_uniforms", {})
        saved = {name: copy.deepcopy(value) if _is_mutable(value) else value for name, value in given.items()}
        return lambda: vars(self).update(_checked_shader=None, _uniforms=saved, _gl_values={})

    def _shader(self) -> Shader:
        shader = loaded(self._source)
        if shader is not self._checked_shader:
            if not _SHADE.search(shader.code):
                raise ShaderError(f"{shader.file} has to define `vec4 shade(vec4 color, vec2 uv)`")
            for name, kind in shader.uniforms.items():
                if "sampler" in kind and kind != "sampler2D":  # it would share a unit with the atlas
                    raise ShaderError(f'the uniform "{name}" of {shader.file} is a {kind}: use a sampler2D')
            ready = {name: _gl_value_or_reader(shader, name, value) for name, value in self._uniforms.items()}
            vars(self).update(_checked_shader=shader, _gl_values=ready)
            self._update_batches(shader)
        return shader

    def _update_batches(self, shader: Shader) -> None:
        """Tell the render tree which other materials this one can be drawn with, and what its own values are."""
        given, batches, own = self._uniforms, self._for_batches, shader.own_uniforms.by_name
        if any(map(_is_mutable, given.values())):  # which nobody would tell of a change
            batches.shared = None
            return
        values = {name: given[name] if callable(value) else value for name, value in self._gl_values.items()}
        batches.shared = sys.intern(shader.code), {name: values[name] for name in values if name not in own}
        for name, (first, default) in own.items():
            value = values.get(name, default)
            batches.write(first, value if isinstance(value, tuple) else (value,))

    def _shading(self) -> tuple[Shader, Mapping[str, Any]]:
        shader = self._shader()
        return shader, {name: value() if callable(value) else value for name, value in self._gl_values.items()}


def check_if_loadable(material: Material) -> None:
    """Raise for a bad shader or uniform. Until a game runs, files cannot be read, and nothing is checked."""
    if current_runtime() is not None:
        material._shader()


def uniforms_for_batches(material: Material) -> Uniforms:
    material._shader()
    return material._for_batches


def shader_source(material: Material) -> Shader | Asset[Shader]:
    return material._source


def uniforms_of(material: Material) -> Mapping[str, Any]:
    """The values that it has been given. This is a function, since a material's attributes are its uniforms."""
    return material._uniforms


def _inline(code: str) -> Shader:
    """Find where the code stands in the file that made the material, so that an error can name that line."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_name == "__init__" and isinstance(frame.f_locals.get("self"), Material):
        frame = frame.f_back
    file = frame.f_code.co_filename
    before, found, _ = "".join(linecache.getlines(file)).partition(code)
    if found:
        return Shader(code, file, before.count("\n") + 1)
    return Shader(code, f"the shader given at {file}:{frame.f_lineno}")


def _initial_value(shader: Shader, name: str) -> float | tuple[float, ...] | None:
    """What a float or a vector of them is before it is set, unless the code gives it a value of its own."""
    found = re.fullmatch(r"float|vec(\d)", shader.uniforms.get(name, ""))
    if found is None or shader.gives_value(name):
        return None
    return (0.0,) * int(found[1]) if found[1] else 0.0


def _is_mutable(value: object) -> bool:
    return hasattr(value, "__setitem__") and type(value) is not Vector


def _is_gl_value(kind: str | None, value: Any) -> bool:
    """Whether GL takes it as it is: a float or a tuple of them, as a tween gives in every frame."""
    if type(value) is float:
        return kind == "float" and math.isfinite(value)
    if type(value) is not tuple or kind != f"vec{len(value)}":
        return False
    return set(map(type, value)) == {float} and math.isfinite(sum(value))


def _gl_value_or_reader(shader: Shader, name: str, value: Any) -> Any:
    """A list or an array is read again for each picture, since it may be changed in place."""
    fitted = _gl_value(shader, name, value)
    return (lambda: _gl_value(shader, name, value)) if _is_mutable(value) else fitted


def _gl_value(shader: Shader, name: str, value: Any) -> Any:
    """A uniform's value as GL takes it. A texture's is a function that gives it."""
    if name not in shader.uniforms:
        raise ShaderError(f'{shader.file} has no uniform "{name}"{did_you_mean(name, shader.uniforms)}')
    kind = shader.uniforms[name]
    if _is_gl_value(kind, value):
        return value
    misfit = ShaderError(f'the uniform "{name}" of {shader.file} is a {kind}, which {value!r} does not fit')
    if kind == "sampler2D":
        if isinstance(value, str | os.PathLike):
            return Asset(value, "image", load_image).get
        if (texture := texture_of(value)) is not None:
            return lambda: texture.surface
        if isinstance(value, Image):
            return value
        raise misfit
    found = re.fullmatch(r"(float|int|uint|bool|[iub]?vec|mat)(\d)?(\[(.*)\])?", kind)
    if found is None:
        raise ShaderError(f'the uniform "{name}" of {shader.file} is a {kind}, which a material cannot set')
    count = int(found[2] or 1) * (int(found[2]) if found[1] == "mat" else 1)
    try:
        numbers = np.array(value if isinstance(value, Real | np.ndarray) else list(value), float).ravel()
    except (TypeError, ValueError):
        raise misfit from None
    if kind == "vec4" and len(numbers) == 3:  # a colour
        numbers = np.append(numbers, 1)
    if not np.isfinite(numbers).all() or (len(numbers) % count if found[3] else len(numbers) != count):
        raise misfit
    if found[3] and found[4].isdecimal() and len(numbers) > count * int(found[4]):
        raise misfit
    rows = (numbers if found[1] in ("float", "vec", "mat") else numbers.round().astype(int)).reshape(-1, count).tolist()
    items = [row[0] if count == 1 else tuple(row) for row in rows]
    return items if found[3] else items[0]
