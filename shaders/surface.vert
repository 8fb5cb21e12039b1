uniform mat4 view_projection;
uniform vec3 eye;
uniform mat3x2 uv_matrix;
uniform float outline_width;
uniform sampler2D outline_map;
layout(std140) uniform Skeleton {
    mat3x4 joint_rows[JOINTS];
};

in vec3 position;
in vec3 normal;
in vec2 uv;
in vec4 colour;
in vec2 light;
in vec4 joints;
in vec4 weights;

out vec3 v_view;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_colour;
out vec2 v_light;

void main() {
    mat3x4 joint = weights.x * joint_rows[int(joints.x)] + weights.y * joint_rows[int(joints.y)]
        + weights.z * joint_rows[int(joints.z)] + weights.w * joint_rows[int(joints.w)];
    vec3 place = vec4(position, 1.0) * joint;
    v_normal = vec4(normal, 0.0) * joint;
    v_uv = uv_matrix * vec3(uv, 1.0);
#ifdef OUTLINE
    float width = outline_width;
#ifdef OUTLINE_MAP
    width *= textureLod(outline_map, OUTLINE_UV(v_uv), 0.0).g;
#endif
    place += v_normal * width;
#endif
    v_view = eye - place;
    v_colour = colour;
    v_light = light;
    gl_Position = view_projection * vec4(place, 1.0);
}
