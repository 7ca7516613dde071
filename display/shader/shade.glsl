/* The fragment shader. Colour and light come from the flat world, so the bend changes neither. */

#define SHADE 0.2   /* the share of the sunlight that bounces into a shadow */
#define CORNER 0.7  /* how much darker it is where two faces meet, before the grid softens that */

vec3 turned_to_view(vec3 direction)
{
  return normalize((scene.view * vec4(direction, 0.0)).xyz);
}

/* Without perspective, the eye counts as being as far off as the anchor is. */
vec3 way_to_eye(vec3 point)
{
  return scene.eye.w > 0.5 ? scene.eye.xyz - point : normalize(scene.eye.xyz) * (length(point) + 1.0);
}

/* Solid shading divides by a rough reciprocal here, which is worth up to 6% of the brightness. */
float wrapped(float cosine, float wrap)
{
  float reciprocal = intBitsToFloat(0x7eef370b - floatBitsToInt((1.0 + wrap) * (1.0 + wrap)));
  return clamp((cosine + wrap) * reciprocal, 0.0, 1.0);
}

/* The lighting model of Solid shading's studio lights, at `flat_point`. The first is the sun. */
vec3 lit(vec3 base, vec3 flat_normal, float sun)
{
  vec3 n = turned_to_view(flat_normal);
  vec3 to_eye = turned_to_view(way_to_eye(flat_point));
  /* Only the bend shows a roof from the street. It shines as if seen from as far above. */
  to_eye -= 2.0 * min(dot(to_eye, n), 0.0) * n;
  float roughness = polish.x, shiny = scene.options.z, metallic = polish.y * shiny;
  vec3 mirrored = reflect(-to_eye, n);
  vec3 diffuse = scene.ambient.rgb, specular = scene.ambient.rgb;
  for (int i = 0; i < 4; i++) {
    vec3 light = scene.light_direction[i].xyz;
    if (scene.options.x > 0.5) {
      light = turned_to_view(light);
    }
    float wrap = scene.light_diffuse[i].w, reaching = i == 0 ? mix(SHADE, 1.0, sun) : 1.0;
    diffuse += reaching * scene.light_diffuse[i].rgb * wrapped(dot(light, n), wrap);
    float sharpness = exp2(1.0 + 10.0 * (1.0 - roughness) * (1.0 - wrap));
    float spot = pow(clamp(dot(normalize(light + to_eye), n), 0.0, 1.0), sharpness) *
                 max(dot(light, n), 0.0) * (1.0 + sharpness / 8.0);
    float glow = wrapped(dot(light, mirrored), mix(wrap, 1.0, roughness));
    specular += reaching * scene.light_specular[i].rgb * mix(spot, glow, wrap * wrap);
  }
  float grazing = exp2(-8.35 * clamp(dot(n, to_eye), 0.0, 1.0)) * (1.0 - roughness);
  vec3 sheen = shiny * mix(mix(vec3(0.05), base, metallic), vec3(1.0), grazing);
  float kept = (1.0 - metallic) * (1.0 - (sheen.r + sheen.g + sheen.b) / 3.0);
  return diffuse * base * kept + specular * sheen;
}

vec3 shaded(vec3 base, vec3 n, bool rounded)
{
  float sun = sunshine(flat_point, n);
  vec3 shown;
  if (scene.cues.x > 0.5) {
    shown = daylit(base, n, rounded, way_to_eye(flat_point), sun);
  }
  else {
    shown = lit(base, n, sun);
  }
  vec4 around = surroundings_at(flat_point, n);
  return (shown + 1.2 * base * around.rgb) * (1.0 - CORNER * around.a);
}

void main()
{
  vec4 texel = base_texel();
  vec3 emitted = emission();
  /* The flat face's normal. Turned with the bowl, it has no facets. A patch brings its own, since
   * some of its pieces have an area only once they are bent. */
  vec3 dx = dFdx(flat_point), dy = dFdy(flat_point), face = cross(dx, dy);
  face = normalize(dot(patch_face, patch_face) > 0.0 ? patch_face : face);
  bool rounded = length(fwidth(normal)) > 1e-5;
  bool ghost = in_peephole(bent_point, flat_point, face);
  bool kept = all(equal(ivec2(gl_FragCoord.xy) & 1, ivec2(0))) && draw_state[1].y < 0.5;
  bool cut_off = scene.piece.x > 0.0 &&
                 (length(flat_point.xy) > scene.piece.x || flat_point.z > scene.piece.y);
  if (cut_off || is_cut_out(texel.a) || (ghost && !kept)) {
    discard;
  }

  Bent ideal = bent(flat_point, face, landmark > 0.5);
  /* The true surface says which side shows: a thin sliver of the cut may be turned over. */
  vec3 plane = ideal.normal, to_eye = way_to_eye(bent_point);
  if (dot(plane, to_eye) < 0.0) {
    face = -face;
    plane = -plane;
  }
  vec3 n = dot(normal, normal) > 0.01 ? (dot(normal, face) < 0.0 ? -normal : normal) : face;
  vec3 base = colour * texel.rgb;
  int kind = draw_state[1].y > 0.5 ? 0 : int(polish.z * 255.0 + 0.5);
  if (kind > 0 && scene.viewer.w > 0.0) {
    vec3 pixel = sqrt(dx * dx + dy * dy);
    base *= max(1.0 + scene.viewer.w * detail(kind, flat_point + scene.anchor.xyz, face, pixel), 0.0);
  }
  if (draw_state[0].w > 0.5) {
    result.rgb = (scene.options.y > 0.5 ? shaded(base, normalize(n), rounded) : base) + emitted;
  }
  else {
    result.rgb = colour * emitted;
  }
  result.a = opacity(texel.a);

#ifdef BENT
  if (length(flat_point.xy) > scene.anchor.w) {
    result.rgb = mix(result.rgb, BAND_COLOUR, scene.options.w);
  }
  /* A cut face floats over its true place, and would hide a road that lies just above it. So the
   * depth is that of the true surface, and linear, which keeps millimetres at any distance. */
  float facing = dot(to_eye, plane), head_on = sqrt(dot(to_eye, to_eye) * dot(plane, plane));
  vec2 shares = vec2(dot(bent_point - ideal.point, plane), STRAY * head_on) / max(facing, 0.02 * head_on);
  shares = clamp(shares, -0.03, 0.03); /* of the way to the eye */
  /* Undersides all go back as far as a cut may stray, or those of roofs and hills would show over edges. */
  float further = face.z < -0.5 ? shares.x + shares.y : shares.x;
  if (scene.eye.w > 0.5) {
    gl_FragDepth = (1.0 + further) / (gl_FragCoord.w * DEPTH_RANGE);
  }
  else {
    gl_FragDepth = gl_FragCoord.z - 0.5 * further * (scene.projection * (scene.view * vec4(to_eye, 0.0))).z;
  }
#endif
  result.rgb *= result.a;
  result.a += ghost ? GHOST : 0.0;
}
