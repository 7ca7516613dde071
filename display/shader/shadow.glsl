/* Sun shadows. They are looked up by the flat position, so they stay on the ground while it bends. */

/* For three texels of the sun's map, 1 if it gets this deep there, or else 0. */
vec3 open_row(ivec2 first, float depth)
{
  return step(depth, vec3(texelFetch(shadows, first, 0).r, texelFetch(shadows, first + ivec2(1, 0), 0).r,
                          texelFetch(shadows, first + ivec2(2, 0), 0).r));
}

/* How much of the sun reaches a point of a face with this flat normal, from 0 to 1. */
float sunshine(vec3 point, vec3 face)
{
  if (scene.sun.w == 0.0) {
    return 1.0;
  }
  float facing = smoothstep(0.0, 0.15, dot(face, scene.sun.xyz));
  /* Stepping off the face by a few texels keeps it from shading itself. */
  vec3 place = (scene.to_sun * vec4(scene.anchor.xyz + point + face * (2.0 * scene.sun.w), 1.0)).xyz * 0.5 + 0.5;
  vec2 off_centre = abs(place.xy - 0.5);
  if (facing == 0.0 || max(off_centre.x, off_centre.y) > 0.497) {
    return facing;
  }
  float depth = min(place.z, 1.0);
  vec4 nearest = step(depth, textureGather(shadows, place.xy));
  if (all(equal(nearest, nearest.xxxx))) {
    return facing * nearest.x;
  }
  /* At an edge, nine texels under a quadratic B-spline, which shows no stair steps. */
  vec2 cells = place.xy * vec2(textureSize(shadows, 0)) - 1.0, f = fract(cells);
  vec2 before = (1.0 - f) * (1.0 - f) / 2.0, after = f * f / 2.0, between = 1.0 - before - after;
  ivec2 corner = ivec2(cells);
  vec3 rows = before.y * open_row(corner, depth) + between.y * open_row(corner + ivec2(0, 1), depth) +
              after.y * open_row(corner + ivec2(0, 2), depth);
  return facing * smoothstep(0.15, 0.85, dot(vec3(before.x, between.x, after.x), rows));
}
