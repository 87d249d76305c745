#version 330 core

uniform mat3 world_to_clip;
uniform mat3 screen_to_clip;

in vec2 unit;    // a corner of the unit square
in vec2 corner;  // the rest is per instance
in vec4 sides;
in vec4 tint;
in vec4 texels;  // left, top, right, bottom
in vec3 flags;   // page, nearest, on screen

out vec2 texel;
flat out vec4 colour;
flat out vec4 bounds;
flat out vec2 sampling;

void main() {
    vec3 point = vec3(corner + sides.xy * unit.x + sides.zw * unit.y, 1.0);
    gl_Position = vec4((flags.z > 0.5 ? screen_to_clip * point : world_to_clip * point).xy, 0.0, 1.0);
    texel = mix(texels.xy, texels.zw, unit);
    colour = tint;
    bounds = texels + vec4(0.5, 0.5, -0.5, -0.5);
    sampling = flags.xy;
}
