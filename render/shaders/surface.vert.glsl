// A whole surface, on the unit square.
layout(location = 0) in vec2 part;

uniform vec2 r_surface_size;
uniform float r_filter;

void main() {
    emit_image(vec2(0), vec2(1, 0), vec2(0, 1), part, tinted(vec4(1)), vec4(0, 0, r_surface_size), vec2(0, r_filter));
}
