// How much of a light's source a pixel sees, past the edges in its cell. tree/shadows.py has the table's layout.
// Each ray to the source is counted by itself, so what two edges both hide is lost only once.
uniform sampler2D blockers;
uniform vec2 pixels;

float cross2(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

vec4 blocker_texel(int index) {
    return texelFetch(blockers, ivec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

int cell_of_pixel(vec2 from_light) {
#ifdef SUN
    ivec2 square = ivec2(gl_FragCoord.xy) / SQUARE;
    return square.y * ((int(pixels.x) + SQUARE - 1) / SQUARE) + square.x;
#else
    float share = from_light.x / max(abs(from_light.x) + abs(from_light.y), 1e-9);
    return min(int(float(SECTORS) * (from_light.y >= 0.0 ? 1.0 - share : 3.0 + share) / 4.0), SECTORS - 1);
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
    vec2 ends = hidden.xy * float(4 * GROUPS) - shift;
    float whole = min(hidden.y - hidden.x, min(hidden.z, opacity));
    // Opacities multiply what is left. A sun's fading shadow darkens a ray no further than to its own level.
    float kept = hidden.z * (1.0 - opacity), taken = hidden.z * opacity;
    for (int group = 0; group < GROUPS; group++) {
        vec4 rays = vec4(0, 1, 2, 3) + float(4 * group), darker = max(lost[group], lost[group] * kept + taken);
        lost[group] = mix(lost[group], mix(darker, lost[group], lessThan(rays, ends.xxxx)), lessThan(rays, ends.yyyy));
    }
    return whole < 1.0;
}

float hidden_share() {
    vec4 sum = vec4(0.0);
    for (int group = 0; group < GROUPS; group++) sum += lost[group];
    return dot(sum, vec4(0.25 / float(GROUPS)));
}
#else
// Each of 128 rays is a bit, which is set once the ray is stopped.
uvec4 stopped = uvec4(0u);

uvec4 bits_below(float ray) {
    uvec4 count = uvec4(clamp(int(ray) - ivec4(0, 32, 64, 96), 0, 32));
    return (uvec4(1u) << count / 2u << (count + 1u) / 2u) - 1u;  // one shift by 32 is undefined
}

bool hide(vec3 hidden, float opacity, float shift) {
    vec2 ends = hidden.xy * 128.0 + shift;
    stopped |= bits_below(ends.y) & ~bits_below(ends.x);
    return stopped != uvec4(~0u);
}

float hidden_share() {
    uvec4 counts = stopped - (stopped >> 1 & 0x55555555u);
    counts = (counts & 0x33333333u) + (counts >> 2 & 0x33333333u);
    counts = (counts + (counts >> 4)) & 0x0F0F0F0Fu;
    return float((counts.x + counts.y + counts.z + counts.w) * 0x01010101u >> 24) / 128.0;
}
#endif

// `emitter` has the source's offset from this pixel, its radius, and the light's first cell.
float visible_share(vec4 emitter, bool is_in_reach) {
    float far = max(length(emitter.xy), 1e-6);
    vec2 ahead = emitter.xy / far;
    ivec2 span = ivec2(blocker_texel(int(emitter.w) + cell_of_pixel(-emitter.xy)).xy);
    // The rays shift in a Bayer pattern of 4 by 4 pixels, which keeps bands out of a wide penumbra.
    int y = int(gl_FragCoord.y), mixed = int(gl_FragCoord.x) ^ y;
    float shift = (float((mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1) + 0.5) / 16.0;
    // The test comes last, since a software renderer runs a loop's body once more after a test at its top has failed.
    bool goes_on;
    do {
        vec2 distance_and_opacity = blocker_texel(span.x + 1).xy;
        vec3 hidden = span.x < span.y ? hidden_by(blocker_texel(span.x), ahead, far, emitter.z) : vec3(0.0);
        goes_on = hide(hidden, distance_and_opacity.y, shift) && is_in_reach && distance_and_opacity.x < far;
        span.x += 2;
    } while (goes_on && span.x < span.y);
    return 1.0 - hidden_share();
}
