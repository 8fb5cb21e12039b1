#version 330 core

// Shows the stage in a window. The stage's rows run top first, and a window's bottom first.
uniform sampler2D picture;
uniform vec4 area;  // left, bottom, width and height, in the window's pixels

out vec4 pixel;

void main() {
    vec2 place = (gl_FragCoord.xy - area.xy) / area.zw;
    pixel = vec4(textureLod(picture, vec2(place.x, 1.0 - place.y), 0.0).rgb, 1.0);
}
