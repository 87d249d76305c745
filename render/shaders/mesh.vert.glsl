layout(location = 0) in vec4 point_and_part;
layout(location = 1) in vec4 straight;
#ifdef SKINNED
layout(location = 2) in vec2 skin_part;
#endif

uniform vec4 r_texels;
uniform vec2 r_page_and_filter;

void main() {
    emit(point_and_part.xy, tinted(vec4(straight.rgb, 1.0) * straight.a));
#ifdef SKINNED
    vec2 part = skin_part;
#else
    vec2 part = point_and_part.zw;
#endif
    show_texels(part, r_texels, r_page_and_filter, vec2(1, 0), vec2(0, 1));
}
