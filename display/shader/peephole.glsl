/* See Through. Round the line of sight to the marker, what stands on the ground is kept in only one
 * pixel of four, with GHOST added to its alpha. resolve.glsl makes an outlined veil of those. */

/* As in see_through.py, where these stop the beam. */
#define ON_THE_GROUND 1.2
#define OWN_FLOOR 15.0
#define OWN_STOREY 2.01
#define STEP 0.36 /* just over one, so that rounding never decides about a step */

bool in_peephole(vec3 shown, vec3 point, vec3 face)
{
  if (scene.peephole.w == 0.0) {
    return false;
  }
  vec3 in_view = (scene.view * vec4(shown, 1.0)).xyz;
  vec3 marker = (scene.view * vec4(scene.peephole.xyz - scene.anchor.xyz, 1.0)).xyz;
  float far = length(marker), along = dot(in_view, marker) / far;
  float aside = length(in_view - marker * (along / far));
  if (along > far || aside > max(0.16 * along, min(0.5 * along, 2.0))) {
    return false;
  }
  /* What lies under both the feet and the marker hides nothing. The floors round the two stay. */
  vec2 above = point.z + scene.anchor.z - scene.floors.xy;
  bool level = abs(face.z) > 0.5;
  bool own_floor = abs(above.x) < OWN_STOREY && along < OWN_FLOOR;
  bool its_floor = above.y < STEP && far - along < OWN_FLOOR;
  if (max(above.x, above.y) < -STEP || level && (own_floor || its_floor)) {
    return false;
  }
  /* So does the ground. Its grid follows a hillside only to within the rise over half a cell. */
  vec3 land = ground_at(bare, scene.bare, point.xy);
  float margin = level ? ON_THE_GROUND + 0.5 * length(land.xy) / scene.bare.z : 0.5;
  return point.z - land.z > margin;
}
