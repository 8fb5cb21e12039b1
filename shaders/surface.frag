uniform vec4 base_colour;
uniform vec3 emissive, shade_colour, matcap_colour, rim_colour, outline_colour;
uniform vec2 shade_edge, rim_shape;
uniform float roughness, cutoff, outline_tint;
uniform vec4 crease_depths[2];
uniform sampler2D colour_map, normal_map, emissive_map, shade_map, matcap_map, rim_map, creases_map;
uniform sampler2D drift_map;
uniform vec3 uv_drift;

in vec3 v_view;
in vec3 v_normal;
in vec2 v_uv;
in vec4 v_colour;
in vec2 v_light;

out vec4 pixel;

vec2 uv;

vec2 animate_uv() {
#ifdef DRIFT_MAP
    vec3 drift = uv_drift * texture(drift_map, DRIFT_UV(v_uv)).b;
    float c = cos(drift.z), s = sin(drift.z);
    return mat2(c, s, -s, c) * (v_uv - 0.5) + 0.5 + drift.xy;
#else
    return v_uv;
#endif
}

vec4 surface_colour() {
    // At a triangle's edge its values are read from just outside, where they can be wild.
    vec4 colour = base_colour * clamp(v_colour, 0.0, 1.0);
#ifdef TOON
    colour = base_colour;  // MToon ignores vertex colours
#endif
#ifdef COLOUR_MAP
    vec4 texel = texture(colour_map, COLOUR_UV(uv));
#ifdef EYE
    colour.rgb = mix(vec3(1.0), colour.rgb, texel.a);
#endif
    colour *= vec4(to_linear(texel.rgb), texel.a);
#endif
#ifdef CREASES_MAP
    vec4 depths = mix(crease_depths[1], crease_depths[0], smoothstep(0.46, 0.54, v_uv.x));
    float crease = dot(texture(creases_map, CREASES_UV(uv)) - 128.0 / 255.0, depths);
    colour.rgb *= max(1.0 + crease * vec3(0.9, 1.15, 1.2), 0.2);
#endif
    return colour;
}

vec3 surface_normal() {
    vec3 n = normalize(gl_FrontFacing ? v_normal : -v_normal);
#ifdef NORMAL_MAP
    // The directions in which U and V grow, found from how they change across the screen.
    vec3 right = -dFdx(v_view), up = -dFdy(v_view);
    vec2 uv_right = dFdx(v_uv), uv_up = dFdy(v_uv);
    float handed = sign(uv_right.x * uv_up.y - uv_right.y * uv_up.x);
    vec3 along_u = (right * uv_up.y - up * uv_right.y) * handed;
    vec3 along_v = (up * uv_right.x - right * uv_up.x) * handed;
    vec3 bump = texture(normal_map, NORMAL_UV(uv)).xyz * 2.0 - 1.0;
    n = normalize(n * max(bump.z, 0.05) + bump.x * along_u / (length(along_u) + 1e-20)
        - bump.y * along_v / (length(along_v) + 1e-20));
#endif
    return n;
}

vec3 mtoon(vec3 colour, vec3 n, vec3 view) {
    vec3 shade = shade_colour;
#ifdef SHADE_MAP
    shade *= to_linear(texture(shade_map, SHADE_UV(uv)).rgb);
#endif
    vec3 rim = rim_colour * pow(clamp(1.0 - dot(n, view) + rim_shape.y, 1e-6, 1.0), rim_shape.x);
#ifdef MATCAP_MAP
    vec3 across = normalize(vec3(view.z, 0.0, -view.x));
    vec2 on_sphere = 0.5 + 0.495 * vec2(dot(across, n), -dot(cross(view, across), n));
    rim += matcap_colour * to_linear(texture(matcap_map, MATCAP_UV(on_sphere)).rgb);
#endif
#ifdef RIM_MAP
    rim *= to_linear(texture(rim_map, RIM_UV(uv)).rgb);
#endif
    float lit = clamp((dot(n, KEY) - shade_edge.x) / (shade_edge.y - shade_edge.x), 0.0, 1.0);
    return mix(shade, colour, lit) + rim;
}

vec3 shaded(vec3 colour) {
    vec3 n = surface_normal(), view = normalize(v_view);
    vec2 reach = clamp(v_light, 0.0, 1.0);
#if defined(UNLIT)
    return colour;
#elif defined(TOON)
    return mtoon(colour, n, view);
#elif defined(EYE)
    return colour * diffuse(normalize(n + view), reach) * (0.3 + 0.72 * max(dot(n, view), 0.0)) + catchlights(n, view);
#elif defined(CEL)
    return colour * cel(n, reach);
#elif defined(HAIR)
    float strand = 0.5 * (colour.r / (base_colour.r * v_colour.r + 1e-6) - 0.62);
    float shine = sheen(n, strand) * reach.y * reach.y * (1.0 - roughness);
    return colour * diffuse(n, reach) + (2.6 * colour + 0.035) * shine;
#else
    return colour * diffuse(n, reach) + highlight(n, view, roughness) * reach.y;
#endif
}

void main() {
    uv = animate_uv();
    vec4 colour = surface_colour();
#if defined(OUTLINE)
    vec3 light = outline_colour * mix(vec3(1.0), colour.rgb, outline_tint);
#elif defined(BLANK)
    vec3 light = vec3(0.004, 0.008, 0.014);
#elif defined(WIRE)
    vec3 light = (vec3(0.02, 0.22, 0.24) + 0.4 * colour.rgb * vec3(0.3, 1.0, 1.0)) * diffuse(normalize(v_normal), clamp(v_light, 0.0, 1.0));
#else
    vec3 glow = emissive;
#ifdef EMISSIVE_MAP
    glow *= to_linear(texture(emissive_map, EMISSIVE_UV(uv)).rgb);
#endif
    vec3 light = shaded(colour.rgb) + glow;
#endif
#ifdef MASK
    // Derivatives, and so mipmapped textures, are undefined after a discard.
    if (colour.a < cutoff) discard;
#endif
#ifndef BLEND
    colour.a = 1.0;
#endif
    pixel = vec4(to_stored(clamp(light, 0.0, 1.0)), 1.0) * clamp(colour.a, 0.0, 1.0);
}
