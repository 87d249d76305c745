#version 330 core

uniform sampler2DArray atlas;
uniform float texel_size;

in vec2 texel;
flat in vec4 colour;
flat in vec4 bounds;
flat in vec2 sampling;  // page, nearest

out vec4 pixel;

void main() {
    // The centre of a texel gives that texel alone, and the centres of the outermost keep the neighbours out.
    vec2 at = clamp(sampling.y > 0.5 ? floor(texel) + 0.5 : texel, bounds.xy, bounds.zw);
    pixel = textureLod(atlas, vec3(at * texel_size, sampling.x), 0.0) * colour;
}
