#version 330 core

uniform mat3 world_to_clip;
uniform mat3 screen_to_clip;

in vec2 unit;    // a corner of the unit square
in vec2 corner;  // the rest is per instance
in vec4 sides;
in vec4 tint;
in vec4 fill;    // a sprite's texels, or a box's half sizes, radius and outline
in vec3 flags;   // the page or the kind of figure, nearest, on screen

out vec2 at;     // in texels, or from a box's centre
flat out vec4 colour;
flat out vec4 bounds;
flat out vec2 sampling;

const float BOX = -1.0, TRIANGLE = -2.0, MARGIN = 2.0;

void main() {
    // Folding the fourth corner onto the second leaves one triangle of the strip.
    vec2 part = flags.x == TRIANGLE ? vec2(unit.x, unit.y * (1.0 - unit.x)) : unit;
    vec3 point = vec3(corner + sides.xy * part.x + sides.zw * part.y, 1.0);
    gl_Position = vec4((flags.z > 0.5 ? screen_to_clip * point : world_to_clip * point).xy, 0.0, 1.0);
    at = flags.x == BOX ? (2.0 * part - 1.0) * (fill.xy + MARGIN) : mix(fill.xy, fill.zw, part);
    colour = tint;
    bounds = flags.x < 0.0 ? fill : fill + vec4(0.5, 0.5, -0.5, -0.5);
    sampling = flags.xy;
}
