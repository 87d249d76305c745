// One instance for each quad of a batch. tree/instances.py has the layout.
layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 sides;
layout(location = 2) in vec4 fill;
layout(location = 3) in vec2 marked_sampling;
layout(location = 4) in vec4 tint;
layout(location = 7) in vec2 flash;
#ifdef UNIONS
layout(location = 5) in vec4 union_place;  // these two are a page's `places` in tree/union_pages.py
layout(location = 6) in vec4 union_alphas;
flat out vec4 r_union_place, r_union_alphas;
uniform vec2 r_page_size;
#endif

#ifdef OWN_UNIFORMS
void r_pass_on_uniforms();  // which own_uniforms.py writes
#endif

void emit_quad() {
    vec2 sampling = vec2(marked_sampling.x, mod(marked_sampling.y, MARK_STEP));
    vec2 part = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 across = sides.xy, down = sides.zw;
#ifdef FIGURES
    float kind = sampling.x;
    if (kind < 0.0) {
        vec2 at = part;
        if (kind == TRIANGLE) {
            at = part = vec2(part.x, part.y * (1.0 - part.x));  // the fourth corner folds onto the second
        } else if (kind == FRINGE) {
            vec2 side = in_pixels(across), away = in_pixels(down);
            vec2 square = vec2(-side.y, side.x) / max(length(side), 1e-6);
            down = inverse(mat2(in_pixels(vec2(1, 0)), in_pixels(vec2(0, 1)))) * square * sign(dot(square, away));
        } else {
            // A pixel of room for the soft edge, however small it is drawn.
            vec2 lengths = max(vec2(length(in_pixels(across)), length(in_pixels(down))), 1e-3);
            part += (2.0 * part - 1.0) / lengths;
            at = (2.0 * part - 1.0) * (fill.xy + MARGIN);
        }
        emit(corner + across * part.x + down * part.y, tint);
        show_figure(at, fill, kind);
        return;
    }
#endif
    emit_image(corner, across, down, part, tint, fill, sampling);
}

void main() {
    emit_quad();
#ifdef OWN_UNIFORMS
    r_pass_on_uniforms();
#endif
#ifdef FLASH
    r_flash = vec4(vec3(ivec3(flash.x) >> ivec3(16, 8, 0) & 0xFF) / 255.0, flash.y);
#endif
#ifdef UNIONS
    r_union_place = union_place, r_union_alphas = union_alphas;
#endif
#ifdef FIRST_PASS
    // A union moves into its box, and any other quad shrinks to a point.
    vec2 in_page = (gl_Position.xy + 1.0) * r_pixels / 2.0 + union_place.xy;
    gl_Position.xy = union_place.z > 0.0 ? 2.0 * in_page / r_page_size - 1.0 : vec2(0.0);
#endif
}
