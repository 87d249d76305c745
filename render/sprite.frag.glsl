#version 330 core

uniform sampler2DArray atlas;
uniform float texel_size;

in vec2 at;
flat in vec4 colour;
flat in vec4 bounds;
flat in vec2 sampling;  // the page or the kind of figure, nearest

out vec4 pixel;

// A software renderer pays for every branch, so a stage that has only sprites gets a copy with this set to false.
const bool FIGURES = true;
const float BOX = -1.0;

void main() {
    vec2 dx = dFdx(at), dy = dFdy(at);  // derivatives are undefined inside a branch
    if (!FIGURES || sampling.x >= 0.0) {
        // The centre of a texel gives that texel alone, and the centres of the outermost keep the neighbours out.
        vec2 texel = clamp(sampling.y > 0.5 ? floor(at) + 0.5 : at, bounds.xy, bounds.zw);
        pixel = textureLod(atlas, vec3(texel * texel_size, sampling.x), 0.0) * colour;
    } else if (sampling.x == BOX) {
        float pixel_size = sqrt(0.5 * (dot(dx, dx) + dot(dy, dy)));
        float hair = bounds.y == 0.0 && bounds.x > 0.0 ? 0.5 * pixel_size : 0.0;
        vec2 beyond = abs(at) - bounds.xy + bounds.z;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - bounds.z - hair;
        // What the box covers, less what lies deeper than its outline. A solid one ends at its far side.
        float depth = bounds.w > 0.0 ? bounds.w : 2.0 * (min(bounds.x, bounds.y) + hair);
        vec2 covered = clamp(0.5 - vec2(outside, outside + depth) / pixel_size, 0.0, 1.0);
        pixel = colour * (covered.x - covered.y);
    } else {
        pixel = colour;
    }
}
