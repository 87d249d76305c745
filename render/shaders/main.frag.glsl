void main() {
    vec2 r_texel = r_at;
#ifdef REPEATS
    r_texel -= clamp(floor(r_part(r_at)), vec2(0.0), r_copies - 1.0) * (r_bounds.zw - r_bounds.xy + 1.0);
#endif
#ifdef NORMALS
    // How the texels' axes lie on the screen, whatever has turned, mirrored or stretched them.
    vec2 r_right = vec2(dFdx(r_at.x), dFdy(r_at.x)), r_down = vec2(dFdx(r_at.y), dFdy(r_at.y));
#endif
#ifdef FIGURES
    vec2 r_dx = dFdx(r_at), r_dy = dFdy(r_at);  // derivatives are undefined inside a branch
#ifdef ONLY_BOXES
    const bool r_is_figure = true;
#else
    bool r_is_figure = r_sampling.x < 0.0;
#endif
    vec4 r_own = r_is_figure ? vec4(r_coverage(r_dx, r_dy)) : r_sample(r_texel);
#else
    vec4 r_own = r_sample(r_texel);
#endif
    float r_covered = r_own.a;
#ifdef MATERIAL
    vec2 r_uv = r_part(r_texel);
#ifdef FIGURES
    bool r_is_round = r_sampling.x == BOX || r_sampling.x == ELLIPSE;
    if (r_is_figure) r_uv = r_is_round ? 0.5 + 0.5 * r_at / max(r_bounds.xy, 1e-6) : r_at;
#endif
    r_own = shade(r_straight(r_own), r_uv);
    r_own = vec4(r_own.rgb, 1.0) * clamp(r_own.a, 0.0, 1.0);
    // A letter that the material fades still hides its outline. One that the material removes does not.
    r_covered = r_sampling.x >= 0.0 && r_own.a > 0.004 ? max(r_covered, r_own.a) : r_own.a;
#endif
    r_pixel = r_own * r_colour;
#ifdef FLASH
    r_pixel.rgb = r_pixel.rgb * (1.0 - r_flash.a) + r_flash.rgb * r_own.a;
#endif
#ifdef SECOND_PASS
    r_pixel *= r_second_pass();
#endif
#ifdef LIT
    // What is added has no alpha, and is a light of its own.
    vec3 r_light = textureLod(r_light_map, gl_FragCoord.xy * r_to_light_map.xy + r_to_light_map.zw, 0.0).rgb;
    r_light = min(r_light, 1.0);  // in WebGL the light map does not saturate
    if (r_colour.a > 0.0) r_pixel.rgb = min(r_pixel.rgb * r_light * LIGHT_RANGE, max(r_pixel.rgb, r_pixel.a));
#endif
#ifdef NORMALS
    vec3 r_surface_here = vec3(0.0);  // its lean on the screen, and 1 if it has a normal map
#ifndef SURFACE
    r_wants_normals = true;
    if (fract(r_sampling.x) > 0.1) {
        vec2 r_lean = (r_sample(r_texel).xy * 255.0 - 128.0) / 127.0;
        r_surface_here = vec3(r_lean.x * normalize(r_right) + r_lean.y * normalize(r_down), 1.0);
    }
#endif
    r_pixel = vec4((r_surface_here.xy * 127.0 + 128.0) / 255.0, r_surface_here.z, 1.0) * r_pixel.a;
#endif
#ifdef FIRST_PASS
    r_pixel = r_first_pass(r_covered);
#endif
}
