// The one fragment shader. What a draw call does not need is left out, as a software renderer pays for every branch.
// A material's code goes after it, and then comes main.frag.glsl.
#ifdef SURFACE
uniform sampler2D r_surface;
#else
uniform sampler2DArray r_atlas;
#endif
uniform vec2 r_texel_size;

in vec2 r_at;
COLOUR in vec4 r_colour;
flat in vec4 r_bounds;
flat in vec2 r_sampling;
#ifdef FLASH
COLOUR in vec4 r_flash;
#endif
#ifdef MIPMAPS
flat in vec4 r_finer, r_coarser;
flat in float r_between;
#endif

#ifdef REPEATS
uniform vec2 r_copies;
uniform vec2 r_repeats;  // 1 along an axis that repeats, and otherwise 0
#endif
#ifdef LIT
uniform sampler2D r_light_map;
uniform vec4 r_to_light_map;
#endif
#if defined(NORMALS) && !defined(SURFACE)
uniform sampler2DArray r_normals;
bool r_wants_normals = false;
#endif

out vec4 r_pixel;

vec4 r_fetch(vec2 texel) {
#ifdef SURFACE
    return textureLod(r_surface, vec2(texel.x * r_texel_size.x, 1.0 - texel.y * r_texel_size.y), 0.0);
#else
#ifdef TRANSPOSED_TOO
    texel = fract(4.0 * r_sampling.x) > 0.1 ? texel.yx : texel;  // atlas.py marks the page of such an image
#endif
#ifdef NORMALS
    if (r_wants_normals) return textureLod(r_normals, vec3(texel * r_texel_size, r_sampling.x), 0.0);
#endif
    return textureLod(r_atlas, vec3(texel * r_texel_size, r_sampling.x), 0.0);
#endif
}

// From 0 to 1 over the quad's texels.
vec2 r_part(vec2 texel) {
    return (texel - r_bounds.xy + 0.5) / (r_bounds.zw - r_bounds.xy + 1.0);
}

// `first` and `last` are the centres of the outermost texels, which keep the atlas's other images out.
vec4 r_fetch_within(vec2 texel, vec2 first, vec2 last) {
    vec2 inside = clamp(texel, first, last);
    vec4 here = r_fetch(inside);
#if defined(REPEATS) && !defined(NEAREST_TOO)
    // Within half a texel of a seam, the next copy's edge is blended in. Further out, as a material may ask, it is not.
    vec2 beyond = abs(texel - inside), weight = beyond * step(beyond, vec2(0.51)) * r_repeats;
    if (weight.x + weight.y > 0.0) {
        vec2 opposite = mix(first, last, step(texel, first));
        vec4 next_row = mix(r_fetch(vec2(inside.x, opposite.y)), r_fetch(opposite), weight.x);
        here = mix(mix(here, r_fetch(vec2(opposite.x, inside.y)), weight.x), next_row, weight.y);
    }
#endif
    return here;
}

#ifdef MIPMAPS
vec4 r_fetch_level(vec2 part, vec4 level) {
    return r_fetch_within(level.xy + part * level.zw, level.xy + 0.5, level.xy + level.zw - 0.5);
}
#endif

// The centre of a texel gives that texel alone.
vec4 r_sample(vec2 texel) {
#ifdef MIPMAPS
    if (r_between > 0.0) {
        vec2 part = r_part(texel);
        return mix(r_fetch_level(part, r_finer), r_fetch_level(part, r_coarser), r_between);
    }
#endif
#ifdef NEAREST_TOO
    texel = r_sampling.y == NEAREST ? floor(texel) + 0.5 : texel;
#endif
    return r_fetch_within(texel, r_bounds.xy, r_bounds.zw);
}

#ifdef FIGURES
// How much of this pixel a figure covers. `dx` and `dy` are the steps of `r_at` to the next pixels.
float r_coverage(vec2 dx, vec2 dy) {
#ifndef ONLY_BOXES
    if (r_sampling.x == FRINGE) return clamp(0.5 - r_at.y, 0.0, 1.0);
    if (r_sampling.x == TRIANGLE) {
        vec3 x = vec3(dx.y, dx.x + dx.y, dx.x), y = vec3(dy.y, dy.x + dy.y, dy.x);
        vec3 inside = vec3(r_at.y, 1.0 - r_at.x - r_at.y, r_at.x) / max(sqrt(x * x + y * y), 1e-12);
        vec3 covered = mix(vec3(1.0), clamp(0.5 + inside, 0.0, 1.0), r_bounds.xyz);
        return min(covered.x, min(covered.y, covered.z));
    }
#endif
    float pixel_size = sqrt(0.5 * (dot(dx, dx) + dot(dy, dy)));
    float hair = r_bounds.y == 0.0 && r_bounds.x > 0.0 ? 0.5 * pixel_size : 0.0;
    vec2 beyond = abs(r_at) - r_bounds.xy + r_bounds.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - r_bounds.z - hair;
#ifndef ONLY_BOXES
    if (r_sampling.x == ELLIPSE) {
        // |p / r| - 1 over the length of its gradient: exact at the edge.
        vec2 at = max(abs(r_at), 1e-4 * r_bounds.xy) / r_bounds.xy;
        outside = length(at) * (length(at) - 1.0) / length(at / r_bounds.xy);
    }
#endif
    // What it covers, less what lies deeper than its outline. A solid one ends at its far side.
    float depth = r_bounds.w > 0.0 ? r_bounds.w : 2.0 * (min(r_bounds.x, r_bounds.y) + hair);
    vec2 covered = clamp(0.5 - vec2(outside, outside + depth) / pixel_size, 0.0, 1.0);
    return covered.x - covered.y;
}
#endif

#ifdef MATERIAL
// What a material's code can use.
uniform float TIME;
in vec2 WORLD;
#define IMAGE_SIZE (r_bounds.zw - r_bounds.xy + 1.0)

vec4 r_straight(vec4 premultiplied) {
    return vec4(premultiplied.rgb / max(premultiplied.a, 1e-5), premultiplied.a);
}

vec4 image(vec2 uv) {
#ifdef FIGURES
    if (r_sampling.x < 0.0) return vec4(1.0);
#endif
    return r_straight(r_sample(r_bounds.xy - 0.5 + uv * IMAGE_SIZE));
}

vec4 image(sampler2D other, vec2 uv) {
    return r_straight(texture(other, vec2(uv.x, 1.0 - uv.y)));
}
#endif
