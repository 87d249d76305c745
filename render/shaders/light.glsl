// Six like vertices for each light, in the light map's pixels. tree/lights.py has the layout.
// shadow.glsl comes before it in the fragment stage.
#ifdef VERTEX
uniform vec2 pixels;
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 place_in;
layout(location = 2) in vec4 to_own_in;
layout(location = 3) in vec4 form_in;
layout(location = 4) in vec3 colour_in;
layout(location = 5) in vec4 emitter_in;
flat out vec4 place, to_own, form, emitter;
flat out vec3 colour;

void main() {
    int which = gl_VertexID % 3 + gl_VertexID / 3 % 2;  // corners 0, 1, 2 and then 1, 2, 3
    vec2 corner = mix(box.xy, box.zw, vec2(which & 1, which >> 1));
    gl_Position = vec4(2.0 * corner / pixels - 1.0, 0.0, 1.0);
    place = place_in, to_own = to_own_in, form = form_in, emitter = emitter_in, colour = colour_in / LIGHT_RANGE;
}
#else
flat in vec4 place, to_own, form, emitter;
flat in vec3 colour;
out vec4 light;
#ifdef NORMALS
uniform sampler2D normals;
#endif

void main() {
    vec2 to_light = place.xy - gl_FragCoord.xy * place.w;
    vec2 at = -vec2(dot(to_own.xy, to_light), dot(to_own.zw, to_light));  // in radii, with x along a spot's beam
    float away = length(at), left = 1.0 - away;
    float strength = left > 0.0 ? pow(left, form.x) : 0.0;
#ifdef CONES
    strength *= smoothstep(form.y, form.z, at.x / max(away, 1e-9));
#endif
#ifdef NORMALS
    vec3 surface = texelFetch(normals, ivec2(gl_FragCoord.xy), 0).xyz;  // the tilt, and how much of it has a map
    vec2 tilt = (surface.xy * 255.0 - 128.0) / (127.0 * max(surface.z, 1e-3));
    tilt *= inversesqrt(max(dot(tilt, tilt), 1.0));
    vec3 normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
    strength *= mix(1.0, max(dot(normal, normalize(vec3(to_light, place.z + 1e-4))), 0.0), surface.z);
#endif
#ifdef SHADOWS
    strength *= visible_share(vec4(emitter.xy - gl_FragCoord.xy * place.w, emitter.zw), form.w, strength > 0.0);
#endif
    light = vec4(colour * strength, 0.0);
}
#endif
