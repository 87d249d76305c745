// The two passes that unions.py describes. A channel of the coverage buffer holds, from its highest bits down, a
// layer's coverage (8 bits), the number of the quad that gives it (15 bits), and whether that is a triangle.
// Its alpha adds up the soft edges of each layer's glyphs, in sixteenths and in a byte for each layer.
#ifdef UNIONS
flat in vec4 r_union_place, r_union_alphas;
uniform sampler2D r_coverage_buffer;
uniform vec2 r_pixels, r_viewport_corner;

ivec3 r_sixteenths(ivec3 levels) {
    return (levels + 8) >> 4;
}

vec4 r_first_pass(float covered) {
    vec2 in_viewport = gl_FragCoord.xy - r_union_place.xy;
    if (in_viewport != clamp(in_viewport, vec2(0.0), r_pixels)) return vec4(0.0);  // that is another union's box
    // The parts of a figure may differ in colour, and the strongest wins.
    if (r_sampling.x < 0.0) covered *= max(max(r_colour.r, r_colour.g), max(r_colour.b, r_colour.a));
    float level = floor(255.0 * clamp(covered, 0.0, 1.0) + 0.5);
    float key = 65536.0 * level + 2.0 * r_union_place.z + float(r_sampling.x == TRIANGLE);
    int soft = r_sampling.x < 0.0 || level == 255.0 ? 0 : r_sixteenths(ivec3(level)).x << 8 * int(r_union_place.w);
    return vec4(key * vec3(equal(r_union_place.www, vec3(0, 1, 2))), soft);
}

// The share of its colour that this quad paints here.
float r_second_pass() {
    if (r_union_place.z == 0.0) return 1.0;
    ivec2 spot = ivec2(gl_FragCoord.xy - r_viewport_corner + r_union_place.xy);
    ivec4 keys = ivec4(texelFetch(r_coverage_buffer, spot, 0));
#ifdef STROKES  // the buffer has one channel
    return float(keys.x == 0 || (keys.x >> 1 & 0x7FFF) == int(r_union_place.z));
#else
    int layer = int(r_union_place.w), key = layer == 0 ? keys.x : layer == 1 ? keys.y : keys.z;
    // The passes may round a hard edge differently, so a triangle never yields to a triangle or to its own fringe.
    bool is_rival = key > 0 && ((key & 1) == 0 || r_sampling.x != TRIANGLE);
    if (is_rival && (key >> 1 & 0x7FFF) != int(r_union_place.z)) return 0.0;
    // The other glyphs of a layer cover a share of what its strongest leaves bare, as they do when they are opaque.
    vec3 strongest = vec3(keys.xyz >> 16) / 255.0;
    ivec3 others = (ivec3(keys.w) >> ivec3(0, 8, 16) & 0xFF) - r_sixteenths(keys.xyz >> 16);
    vec3 covered = mix(strongest, vec3(1.0), clamp(vec3(others) / 16.0, 0.0, 1.0));
    vec3 own = vec3(equal(ivec3(layer), ivec3(0, 1, 2)));
    float gain = 1.0 + dot(own, (covered - strongest) / max(strongest, 1e-3));
    // An outline shows where the fill is not, and a shadow through what the own colours of those two let pass. Both are
    // made stronger by as much as the layers in front will dim them when those are blended.
    vec2 in_front = covered.xy * vec2(layer > 0, layer > 1 ? 1.0 - covered.x : 0.0);
    float shown = 1.0 - (layer == 1 ? in_front.x : dot(in_front, r_union_alphas.xy));
    return gain * max(shown, 0.0) / max(1.0 - dot(in_front, r_union_alphas.zw), 1e-4);
#endif
}
#endif

