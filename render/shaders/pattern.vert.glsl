// Copies of an image side by side, each on a unit square. main.frag.glsl wraps the texels.
layout(location = 0) in vec2 part;

uniform vec4 r_texels;
uniform vec2 r_page_and_filter;
uniform vec2 r_copies;

void main() {
    vec2 across = vec2(1, 0), down = vec2(0, 1), point = part * r_copies, shown = point;
#ifdef NEAREST_TOO
    // Rounding would stretch copies of another size, by an amount that changes with how many are in view.
    vec4 sides = vec4(r_to_pixels[0].xy, r_to_pixels[1].xy);
    if (distance(sides, round(sides)) < 1e-3) point += to_pixel_corner(vec2(0), across, down, vec2(0));
    shown += tie_break(across, down);
#endif
    emit(point, tinted(vec4(1)));
    show_texels(shown, r_texels, r_page_and_filter, across, down);
}
