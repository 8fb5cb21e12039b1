#version 330 core

// Copies a picture, and marks its edges with depth 0 so that only they pay for smoothing.
uniform sampler2D picture;
uniform vec4 background;

out vec4 pixel;

const vec4 BRIGHTNESS = vec4(0.36, 0.48, 0.16, 0.3);
const float LEAST_CONTRAST = 0.07;

void main() {
    // Pixels are shaded in blocks of four, within which differences cost nothing. One more read,
    // away from the block's middle, finds the edges that run between blocks.
    ivec2 here = ivec2(gl_FragCoord.xy);
    ivec2 outside = clamp(here + 2 * (here & 1) - 1, ivec2(0), textureSize(picture, 0) - 1);
    pixel = texelFetch(picture, here, 0);
    float level = dot(pixel, BRIGHTNESS), beside = dot(texelFetch(picture, outside, 0), BRIGHTNESS);
    gl_FragDepth = fwidth(level) + abs(level - beside) > LEAST_CONTRAST ? 0.0 : 1.0;
    pixel += background * (1.0 - pixel.a);
}
