#version 330 core

// Smooths a finished picture's edges. An edge is a staircase, so a pixel's place along its stair
// says how much of it the other side would have covered.
uniform sampler2D picture;
uniform vec4 background;

out vec4 pixel;

const vec4 BRIGHTNESS = vec4(0.36, 0.48, 0.16, 0.3);
const float STRIDES[5] = float[](1.0, 1.0, 2.0, 3.0, 5.0);

vec2 texel;

float level(vec2 offset) {
    return dot(textureLod(picture, (gl_FragCoord.xy + offset) * texel, 0.0), BRIGHTNESS);
}

// Returns how far the stair runs this way, and which side of `between` lies beyond its end.
vec2 stair(vec2 start, vec2 way, float between, float contrast) {
    float run = 0.0, beyond = 0.0;
    for (int i = 0; i < STRIDES.length(); i++) {
        if (abs(beyond) < 0.25 * contrast) {
            run += STRIDES[i];
            beyond = level(start + way * run) - between;
        }
    }
    return vec2(run - 0.5, beyond);
}

void main() {
    texel = 1.0 / vec2(textureSize(picture, 0));
    float here = dot(texelFetch(picture, ivec2(gl_FragCoord.xy), 0), BRIGHTNESS);
    // Each of these reads four pixels at once.
    float before = level(vec2(-0.5)), after = level(vec2(0.5));
    float other = level(vec2(0.5, -0.5)) - level(vec2(-0.5, 0.5));
    vec2 across = abs(after - before + other) > abs(after - before - other) ? vec2(1, 0) : vec2(0, 1);
    float ahead = level(across) - here, behind = level(-across) - here;
    across *= abs(ahead) > abs(behind) ? 1.0 : -1.0;
    float rise = abs(ahead) > abs(behind) ? ahead : behind;

    vec2 one = stair(0.5 * across, across.yx, here + 0.5 * rise, abs(rise));
    vec2 two = stair(0.5 * across, -across.yx, here + 0.5 * rise, abs(rise));
    vec2 nearer = one.x < two.x ? one : two;
    float covered = nearer.y * rise > 0.0 ? 0.5 - nearer.x / (one.x + two.x) : 0.0;
    // A diagonal has no stairs to measure, and shows as a pixel unlike those around it.
    float alone = abs(before + after - 2.0 * here) / (abs(rise) + 1e-4);
    covered = max(covered, 0.26 * smoothstep(0.45, 1.0, alone));
    pixel = textureLod(picture, (gl_FragCoord.xy + across * covered) * texel, 0.0);
    pixel += background * (1.0 - pixel.a);
}
