// Three-point light, in linear colour. The baker aims its shadows along KEY.
const vec3 KEY = normalize(vec3(-0.46, 0.42, 0.78));
const vec3 FILL = normalize(vec3(0.70, -0.10, 0.70));
const vec3 RIM = normalize(vec3(0.82, 0.40, -0.42));
const vec3 KEY_COLOUR = vec3(0.84, 0.80, 0.74);
const vec3 FILL_COLOUR = vec3(0.15, 0.16, 0.19);
const vec3 RIM_COLOUR = vec3(0.50, 0.55, 0.66);
const vec3 SKY = vec3(0.33, 0.34, 0.38);
const vec3 GROUND = vec3(0.23, 0.19, 0.18);

#ifdef SKIN
// Red light travels furthest under the skin.
const vec3 BLEED = vec3(0.55, 0.26, 0.17);
#else
const vec3 BLEED = vec3(0.15);
#endif

// Within two levels of a 2.2 power, which is slow in software. Each undoes the other.
vec3 to_linear(vec3 stored) {
    return stored * stored * (0.7 + 0.3 * stored);
}

vec3 to_stored(vec3 light) {
    return sqrt(light) * (1.187 + 0.062 * light) - 0.249 * light;
}

// `reach` is the baked share of the surrounding light and of the key light.
vec3 diffuse(vec3 n, vec2 reach) {
    // Shadows on skin glow red instead of going grey.
    vec3 open = reach.x + reach.x * (1.0 - reach.x) * BLEED;
    vec3 lit = reach.y + reach.y * (1.0 - reach.y) * BLEED;
    vec3 key = KEY_COLOUR * max((dot(n, KEY) + BLEED) / (1.0 + BLEED), 0.0);
    vec3 rest = FILL_COLOUR * max(dot(n, FILL), 0.0) + RIM_COLOUR * max(dot(n, RIM), 0.0)
        + mix(GROUND, SKY, 0.5 + 0.5 * n.y);
    return key * lit + rest * open;
}

// Two flat tones, with an edge one pixel soft.
vec3 cel(vec3 n, vec2 reach) {
    float level = (0.5 + 0.5 * dot(n, KEY)) * (0.35 + 0.65 * reach.y) - 0.52;
    float lit = clamp(0.5 + level / (fwidth(level) + 0.004), 0.0, 1.0);
    return mix(vec3(0.56, 0.50, 0.54) + 0.25 * BLEED, vec3(1.0), lit) * min(3.0 * reach.x, 1.0);
}

float highlight(vec3 n, vec3 view, float roughness) {
    float sharpness = 2.0 / max(roughness * roughness * roughness * roughness, 1e-3);
    float off = 1.0 - dot(n, normalize(KEY + view));
    float fall = 1.0 / (1.0 + 0.6 * sharpness * off);
    return fall * fall * min(0.004 * (sharpness - 2.0), 0.9);
}

float catchlights(vec3 n, vec3 view) {
    float large = distance(n, normalize(KEY * vec3(0.75, 0.5, 0.8) + view));
    float small = distance(n, normalize(vec3(0.55, -0.45, 0.7) * 0.8 + view));
    float edge = fwidth(large) + 1e-6;
    return 1.2 * smoothstep(-edge, edge, 0.075 - large) + 0.25 * smoothstep(-edge, edge, 0.04 - small);
}

// Hair shines in a band where it curves through the key light's height. Each strand shifts it.
float sheen(vec3 n, float strand) {
    float off = (n.y - 0.40 - 0.10 * n.x + strand) * 6.5;
    return max(0.2 + 0.8 * dot(n, KEY), 0.0) / (1.0 + off * off * off * off);
}
