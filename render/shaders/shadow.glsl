// How much of a light's source a pixel sees, past the edges in its cell. tree/shadows.py has the table's layout.
// Each ray to the source is counted by itself, so what two edges both hide is lost only once.
uniform sampler2D blockers;
uniform vec2 pixels;

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// The table's width is even, so the two texels of an edge lie side by side.
ivec2 place_of(int texel) {
    return ivec2(uint(texel) % uint(TABLE_WIDTH), uint(texel) / uint(TABLE_WIDTH));
}

int cell_of_pixel(vec2 from_light, float cells_across) {
#ifdef SUN
    vec2 square = floor(gl_FragCoord.xy / float(SQUARE));
    return int(square.y * cells_across + square.x);
#else
    float share = from_light.x / max(abs(from_light.x) + abs(from_light.y), 1e-9);
    return int(min(cells_across * (from_light.y >= 0.0 ? 1.0 - share : 3.0 + share) / 4.0, cells_across - 1.0));
#endif
}

// An edge is projected from this pixel onto the source, which runs from 0 to 1 and is brightest in the middle. The
// result is where the hidden part starts and ends, and how much is left of a sun's shadow at this distance.
// An edge stops the light that crosses it to its left. A source of no size still blurs a shadow by a pixel's width.
vec3 hidden_by(vec4 edge, vec2 ahead, float far, float source) {
    vec2 a = edge.xy - gl_FragCoord.xy, b = edge.zw - gl_FragCoord.xy;
    vec2 depth = vec2(dot(a, ahead), dot(b, ahead)), side = vec2(cross2(ahead, a), cross2(ahead, b));
    vec2 between = clamp(depth, 0.0, far);  // only what lies between the pixel and the light counts
    float run = depth.y - depth.x, fade = 1.0;
    side += (between - depth) * (side.y - side.x) / (abs(run) < 1e-6 ? 1e-6 : run);
    vec2 shares = smoothstep(-1.0, 1.0, side * far / (source * between + 0.7 * (far - between) + 1e-6));
#ifdef SUN
    float along = mix(between.x, between.y, clamp(side.x / min(side.x - side.y, -1e-6), 0.0, 1.0));
    fade -= smoothstep(0.5, 1.0, along / far);
#endif
    return vec3(max(depth.x, depth.y) > 0.0 && min(depth.x, depth.y) < far ? shares : vec2(0.0), fade);
}

// `hide` stops the rays in a result of `hidden_by`, and says whether any light may be left. `shift`, from 0 to 1,
// moves all rays by a part of their spacing.
#ifdef PARTIAL
// Some shadows are less than whole, so each of 32 rays keeps the share that it has lost.
const int GROUPS = 8;
vec4 lost[GROUPS] = vec4[GROUPS](vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0));

bool hide(vec3 hidden, float opacity, float shift) {
    float middle = (hidden.x + hidden.y) * float(2 * GROUPS) - shift;
    float half_width = (hidden.y - hidden.x) * float(2 * GROUPS);
    // Opacities multiply what is left. A sun's fading shadow darkens a ray no further than to its own level.
    float kept = hidden.z * (1.0 - opacity), taken = hidden.z * opacity;
    for (int group = 0; group < GROUPS; group++) {
        bvec4 is_hidden = lessThan(abs(vec4(0, 1, 2, 3) + float(4 * group) - middle), vec4(half_width));
        lost[group] = max(lost[group], mix(vec4(0.0), lost[group] * kept + taken, is_hidden));
    }
    return min(hidden.y - hidden.x, taken) < 1.0;
}

float hidden_share() {
    vec4 sum = vec4(0.0);
    for (int group = 0; group < GROUPS; group++) sum += lost[group];
    return dot(sum, vec4(0.25 / float(GROUPS)));
}
#else
// Each of 124 rays is a bit, which is set once the ray is stopped. A word holds 31, as a shift by 32 is undefined.
uvec4 stopped = uvec4(0u);

uvec4 bit_of(float ray) {
    return uvec4(1u) << uvec4(clamp(int(ray) - ivec4(0, 31, 62, 93), 0, 31));
}

bool hide(vec3 hidden, float opacity, float shift) {
    vec2 ends = hidden.xy * 124.0 + shift;
    stopped |= bit_of(max(ends.x, ends.y)) - bit_of(ends.x);
    return (stopped.x & stopped.y & stopped.z & stopped.w) != 0x7FFFFFFFu;
}

float hidden_share() {
    uvec4 counts = stopped - (stopped >> 1 & 0x55555555u);
    counts = (counts & 0x33333333u) + (counts >> 2 & 0x33333333u);
    counts = (counts + (counts >> 4)) & 0x0F0F0F0Fu;
    return float((counts.x + counts.y + counts.z + counts.w) * 0x01010101u >> 24) / 124.0;
}
#endif

// `emitter` has the source's offset from this pixel, its radius, and the light's first cell.
float visible_share(vec4 emitter, float cells_across, bool is_in_reach) {
    float far = max(length(emitter.xy), 1e-6);
    vec2 ahead = emitter.xy / far;
    int texel = int(emitter.w) + 2 * cell_of_pixel(-emitter.xy, cells_across);
#ifdef SUN
    float limit = far + dot(gl_FragCoord.xy, ahead);  // an edge that starts beyond this is too far to shade the pixel
#else
    float limit = far;
#endif
    // The rays shift in a Bayer pattern of 4 by 4 pixels, which keeps bands out of a wide penumbra.
    int y = int(gl_FragCoord.y), mixed = int(gl_FragCoord.x) ^ y;
    float shift = (float((mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1) + 0.5) / 16.0;
    // The test comes last, since a software renderer runs a loop's body once more after a test at its top has failed.
    bool goes_on;
    do {
        ivec2 place = place_of(texel);
        vec3 hidden = hidden_by(texelFetch(blockers, place, 0), ahead, far, emitter.z);
        vec3 link = texelFetch(blockers, place + ivec2(1, 0), 0).xyz;  // the opacity, the next edge and its distance
        goes_on = hide(hidden, link.x, shift) && is_in_reach && link.z < limit;
        texel = int(link.y);
    } while (goes_on);
    return 1.0 - hidden_share();
}
