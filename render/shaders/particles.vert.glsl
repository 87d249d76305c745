// Six vertices for each particle, which work out its present from its record. particles_pool.py has the layout.
// They read a texture, since a software renderer pays dearly for each instance.
uniform sampler2D r_table;
uniform float r_now;
uniform vec3 r_forces;  // the acceleration at rest, and the drag
uniform vec4 r_offset;    // what changes of the forces have added to every position and velocity
uniform vec3 r_hold;    // until when records fly by themselves, and the offset's `carry` and `kept`
uniform vec2 r_page_and_filter;
uniform vec2 r_choices; // how many frames there are, and how many colours in the palette

const int WIDTH = 2048, STEPS = 1024, FIRST_RECORD_ROW = 3;

vec4 cell(int column, int row) {
    return texelFetch(r_table, ivec2(column, row), 0);
}

vec2 times(vec2 a, vec2 b) {  // as complex numbers
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

int choice(float part, float count) {
    return int(min(part * count, count - 1.0));
}

void main() {
    int index = gl_VertexID / 6, corner = gl_VertexID - 6 * index;
    int column = 4 * index & (WIDTH - 1), row = FIRST_RECORD_ROW + 4 * index / WIDTH;
    vec4 motion = cell(column, row), span = cell(column + 1, row), own = cell(column + 2, row);
    float t = r_hold.x - span.x, age = max(r_now - span.y, 0.0), lived = age / span.z, random = own.z;

    // With v' = a - k v: x = x0 + v0 f1 + a f2, where f1 = (1 - exp(-k t)) / k and f2 = (t - f1) / k.
    float k = r_forces.z, u = k * t;
    float f2 = t * t * (0.5 - u * (1.0 / 6.0 - u * (1.0 / 24.0 - u / 120.0))), f1 = t - k * f2;
    if (u > 0.1) {
        f1 = (1.0 - exp(-u)) / k;
        f2 = (t - f1) / k;
    }
    vec2 velocity = motion.zw * exp(-u) + r_forces.xy * f1;
    vec2 at = motion.xy + motion.zw * f1 + r_forces.xy * f2 + r_hold.y * velocity + r_offset.xy;
    velocity = r_hold.z * velocity + r_offset.zw;
#ifdef SWIRL
    vec4 whirl = cell(column + 3, row);
    vec2 rate = vec2(-whirl.z, whirl.w), turn = exp(rate.x * age) * vec2(cos(rate.y * age), sin(rate.y * age));
    velocity = times(velocity + times(rate, at - whirl.xy), turn);
    at = whirl.xy + times(at - whirl.xy, turn);
    vec4 phase = random * vec4(211.0, 337.0, 463.0, 587.0), pace = vec4(2.1, 2.6, 4.7, 5.3) * (0.7 + 0.6 * random);
    vec4 sway = sin(phase + pace * age) - sin(phase), drift = pace * cos(phase + pace * age);
    at += own.w * (sway.xy / 3.0 + sway.zw / 6.0);
    velocity += own.w * (drift.xy / 3.0 + drift.zw / 6.0);
#endif

    int life_column = 2 * int(min(lived, 1.0) * float(STEPS - 1) + 0.5);
    vec4 colour = cell(life_column, 0) * cell(choice(fract(random * 251.0), r_choices.y), 2);
    float size = lived < 1.0 ? span.w * cell(life_column + 1, 0).x : 0.0;
#ifdef PLAY_FRAMES
    int frame = 2 * choice(lived, r_choices.x);
#else
    int frame = 2 * choice(random, r_choices.x);
#endif
    vec4 box = cell(frame + 1, 1);

    float angle = own.x + own.y * age;
    vec2 across = size * vec2(cos(angle), sin(angle));
#ifdef FACE_VELOCITY
    if (dot(velocity, velocity) > 1e-30) across = times(across, normalize(velocity));
#endif
    vec2 down = vec2(-across.y, across.x), part = vec2(0x1A >> corner & 1, 0x34 >> corner & 1);
    at += across * box.x + down * box.y;
    emit_image(at, across * box.z, down * box.w, part, tinted(colour), cell(frame, 1), r_page_and_filter);
}
