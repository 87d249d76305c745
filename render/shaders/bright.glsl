// What is brighter than the threshold, in its own hue.
uniform float threshold;

vec4 shade(vec4 color, vec2 uv) {
    vec3 light = color.rgb * color.a;
    float brightest = max(light.r, max(light.g, light.b));
    return vec4(light * smoothstep(0.0, max(1.0 - threshold, 1e-3), brightest - threshold), 1.0);
}
