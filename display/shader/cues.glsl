/* Depth cues: a daylight in which faces at right angles differ, darker corners, and lamps. */

/* The sky's light on a face: most on a floor, and least on a ceiling. Round the walls it rises slowly
 * and drops, twice, so that every quarter turn changes it by a third. On a rounded face a sudden drop
 * would look like a crease. */
vec3 skylight(vec3 n, bool rounded)
{
  float across = max(dot(n.xy, n.xy), 1e-6);
  vec2 darkest = scene.cues.zw, way = vec2(dot(n.xy, darkest), n.y * darkest.x - n.x * darkest.y);
  vec2 doubled = vec2(way.x * way.x - way.y * way.y, 2.0 * way.x * way.y);
  float quarters = doubled.x / max(abs(doubled.x) + abs(doubled.y), 1e-6); /* nearly the angle */
  float turn = (doubled.y < 0.0 ? 3.0 + quarters : 1.0 - quarters) / 4.0;
  float drop = rounded ? 0.3 : 0.002;
  float wall = 0.29 * exp2(0.8 * min(turn / (1.0 - drop), (1.0 - turn) / drop));
  return mix(n.z > 0.0 ? 0.6 : 0.24, wall, across) * vec3(0.98, 1.0, 1.05);
}

/* The lamps' light at a face, and how deep in a corner it is. Both fade out away from the viewer. */
vec4 surroundings_at(vec3 point, vec3 n)
{
  vec3 from_viewer = point + (scene.anchor.xyz - scene.viewer.xyz);
  vec2 away = vec2(length(from_viewer.xy), abs(from_viewer.z - SURVEY_RISE)) / SURVEY_REACH;
  float shown = scene.surveyed.w * smoothstep(0.0, 0.4, 1.0 - max(away.x, away.y));
  if (shown == 0.0) {
    return vec4(0.0);
  }
  /* Well off the face, so that nothing from behind it is mixed in. */
  vec3 inside = point + (scene.anchor.xyz - scene.surveyed.xyz) + n * (1.25 * CELL);
  vec3 at = (inside / (CELL * CELLS) + 0.5) * vec3(1.0, 1.0, 0.5);
  vec3 axes = max(n * n - 0.333, 0.0);
  vec4 found = vec4(0.0);
  found.a = dot(textureLod(surroundings, at, 0.0).xyz, axes) / (axes.x + axes.y + axes.z);
  if (scene.cues.y > 0.5) {
    found.rgb = textureLod(surroundings, at + vec3(0.0, 0.0, 0.5), 0.0).rgb;
  }
  return shown * found;
}

/* A face in the daylight of the depth cues. `to_eye` is a way in the world, of any length. */
vec3 daylit(vec3 base, vec3 n, bool rounded, vec3 to_eye, float sun)
{
  vec3 way = scene.light_direction[0].xyz, sky = skylight(n, rounded);
  float cosine = max(dot(way, n), 0.0);
  vec3 sunlight = vec3(0.5, 0.45, 0.35) * sun * cosine * (1.9 - 0.9 * cosine);
  vec3 matt = base * (sky + sunlight);
  float smoothness = scene.options.z * (1.0 - polish.x);
  if (smoothness == 0.0) {
    return matt;
  }
  float sharpness = exp2(1.0 + 8.0 * smoothness);
  float spot = pow(max(dot(normalize(way + normalize(to_eye)), n), 1e-6), sharpness) * sharpness / 8.0;
  vec3 sheen = mix(vec3(0.05), base, polish.y);
  return matt * (1.0 - 0.4 * polish.y) + sheen * (0.4 * sky + spot * sunlight);
}
