// What every vertex shader starts with. It calls `emit` and then one of the `show` functions, or `emit_image`.
uniform mat3 r_to_clip;
uniform vec2 r_pixels;  // the viewport's size

out vec2 r_at;            // in texels, or in a figure's own measures
COLOUR out vec4 r_colour;
flat out vec4 r_bounds;   // the centres of the outermost texels, or a figure's measures
flat out vec2 r_sampling; // the page or the kind of figure, and the filter
#ifdef MIPMAPS
flat out vec4 r_finer, r_coarser;  // the corner and the size of two levels
flat out float r_between;
#endif
#ifdef FLASH
COLOUR out vec4 r_flash;  // the light that it adds, premultiplied, and the share of the colour that it takes away
uniform vec4 r_tint_flash;
#endif
uniform vec4 r_tint;
#ifdef MATERIAL
uniform mat3 r_to_world;
out vec2 WORLD;
#endif

vec2 in_pixels(vec2 vector) {
    return (r_to_clip * vec3(vector, 0.0)).xy * r_pixels / 2.0;
}

// A colour with the tint and the flash of an item that makes its own draw calls.
vec4 tinted(vec4 premultiplied) {
#ifdef FLASH
    r_flash = vec4(r_tint_flash.rgb * premultiplied.a, r_tint_flash.a);
#endif
    return premultiplied * r_tint;
}

void emit(vec2 point, vec4 premultiplied) {
    gl_Position = vec4((r_to_clip * vec3(point, 1.0)).xy, 0.0, 1.0);
    r_colour = premultiplied;
#ifdef MATERIAL
    WORLD = (r_to_world * vec3(point, 1.0)).xy;
#endif
}

void show_figure(vec2 at, vec4 measures, float kind) {
    r_at = at;
    r_bounds = measures;
    r_sampling = vec2(kind, 0.0);
}

// `part` runs from 0 to 1 over `texels` (left, top, right, bottom), whose sides are drawn as `across` and `down`.
void show_texels(vec2 part, vec4 texels, vec2 sampling, vec2 across, vec2 down) {
    r_at = mix(texels.xy, texels.zw, part);
    r_bounds = texels + vec4(0.5, 0.5, -0.5, -0.5);
    r_sampling = sampling;
#ifdef MIPMAPS
    // A quad is equally small all over, so it has one level. Atlas.place_mipmaps lays the levels out.
    vec2 size = texels.zw - texels.xy;
    vec2 shrunk = size / max(vec2(length(in_pixels(across)), length(in_pixels(down))), 1e-3);
    float level = sampling.y == MIPMAP ? clamp(log2(max(shrunk.x, shrunk.y)), 0.0, ceil(log2(max(size.x, size.y)))) : 0.0;
    r_finer = vec4(texels.xy, size);
    r_coarser = vec4(texels.z, texels.y, ceil(size / 2.0));
    for (; level > 1.0; level -= 1.0) {
        r_finer = r_coarser;
        r_coarser = vec4(r_finer.x, r_finer.y + r_finer.w, ceil(r_finer.zw / 2.0));
    }
    r_between = level;
#endif
}

#ifdef NEAREST_TOO
uniform mat3 r_to_pixels;  // to the viewport's pixels, with y down, and without the whole pixels of its translation

// How far a vertex of an upright quad has to move to lie on the corner of a pixel. A turned quad stays where it is.
// The quad covers the same pixels afterwards, but at a whole scale no pixel's centre is near the edge of a texel, where
// GPUs differ. Whole pixels are dropped before the terms are added, so that quads a whole number apart round alike.
vec2 to_pixel_corner(vec2 corner, vec2 across, vec2 down, vec2 part) {
    mat2 axes = mat2(r_to_pixels);
    vec2 start = axes * corner, right = axes * across, below = axes * down, reach = right * part.x + below * part.y;
    if (min(abs(right.y) + abs(below.x), abs(right.x) + abs(below.y)) > 0.01) return vec2(0.0);
    vec2 fraction = (start - round(start)) + r_to_pixels[2].xy + (reach - round(reach));
    return inverse(axes) * (ceil(fraction - 0.5 - ROUNDING_BIAS) - fraction);
}

// A hundredth of a pixel, as a part of a quad. At other scales than whole ones, it decides between two texels.
vec2 tie_break(vec2 across, vec2 down) {
    return 0.01 / max(vec2(length(in_pixels(across)), length(in_pixels(down))), 1.0);
}
#endif

// One vertex of a parallelogram that `texels` fill.
void emit_image(vec2 corner, vec2 across, vec2 down, vec2 part, vec4 premultiplied, vec4 texels, vec2 sampling) {
    vec2 point = corner + across * part.x + down * part.y;
#ifdef NEAREST_TOO
    if (sampling.y == NEAREST) {
        point += to_pixel_corner(corner, across, down, part);
        part += tie_break(across, down);
    }
#endif
    emit(point, premultiplied);
    show_texels(part, texels, sampling, across, down);
}
