/* For each cell round the viewer: how deep in a corner it lies, for a face that is turned along x, y and z.
 * A second grid above that one has the lamps' light. Positions count in cells from the middle of the first.
 *
 * `planes` holds a grid for each axis, one above the other. A texel has the face that crosses the way
 * from its cell's middle to the next along that axis: its normal, and how far on it crosses. */

#define DARKENING 3.0 /* cells: faces that are farther off do not darken */
#define DEEPEST 0.65  /* about what `corner_of` gives where a face looks a corner up */
#define SEEN 4        /* cells along an axis, which gets that far from a wall at 45 degrees */
#define FITTING 2.0   /* cells round a lamp, within which only a wall blocks its light */
#define RECESS 0.4    /* cells by which an aimed lamp may be let into a ceiling */

/* A face's normal, and how far a point is in front of it. All 0 where there is none. */
vec4 plane_at(ivec3 cell, int axis, vec3 point)
{
  if (any(lessThan(cell, ivec3(0))) || any(greaterThanEqual(cell, ivec3(CELLS)))) {
    return vec4(0.0);
  }
  vec4 texel = texelFetch(planes, cell + ivec3(0, 0, axis * int(CELLS.z)), 0);
  if (texel[axis] == 0.0) {
    return vec4(0.0);
  }
  vec3 n = normalize(2.0 * texel.xyz - 1.0);
  return vec4(n, dot(point - vec3(cell), n) - texel.w * n[axis]);
}

/* The first face in one of six ways from a cell: its normal towards the cell, and its nearness to a
 * point, from 0 to 1. */
vec4 nearest_face(ivec3 cell, int way, vec3 point)
{
  int axis = way >> 1, side = 2 * (way & 1) - 1;
  for (int i = 0; i < SEEN; i++) {
    ivec3 at = cell;
    at[axis] += side > 0 ? i : -1 - i;
    vec4 plane = plane_at(at, axis, point);
    if (plane[axis] != 0.0) {
      return vec4(-float(side) * plane.xyz, max(1.0 - abs(plane.w) / DARKENING, 0.0));
    }
  }
  return vec4(0.0);
}

/* Whether a face goes on for two cells to any side, as a lamp's shade or globe does not. */
bool is_wall(ivec3 cell, int axis, vec4 plane, vec3 point)
{
  for (int i = 0; i < 4; i++) {
    ivec3 beside = cell;
    beside[(axis + 1 + (i >> 1)) % 3] += 4 * (i & 1) - 2;
    beside[axis] += int(floor(-(dot(vec3(beside) - point, plane.xyz) + plane.w) / plane[axis]));
    vec4 other = plane_at(beside, axis, point);
    if (dot(other.xyz, plane.xyz) > 0.99 && abs(other.w - plane.w) < 0.5) {
      return true;
    }
  }
  return false;
}

bool is_blocked(vec3 start, vec3 lamp)
{
  float span = max(distance(start, lamp), 1e-3);
  vec3 way = (lamp - start) / span;
  for (float gone = 0.0; gone < span + 0.5; gone += 1.0) {
    ivec3 cell = ivec3(floor(start + gone * way + 0.5));
    for (int i = 0; i < 6; i++) {
      ivec3 at = cell;
      at[i >> 1] -= i & 1;
      vec4 plane = plane_at(at, i >> 1, start);
      float rate = dot(way, plane.xyz), met = abs(rate) > 1e-3 ? -plane.w / rate : -1.0;
      bool between = met > 0.0 && (span - met) * abs(rate) > 0.03 && abs(met - gone) < 2.0;
      if (between && (distance(vec3(at), lamp) > FITTING || is_wall(at, i >> 1, plane, start))) {
        return true;
      }
    }
  }
  return false;
}

/* The light on a face that a point is in front of. A lamp is three texels: place and range; strength and the
 * cone's cosine; aim and its soft rim. */
vec3 lamplight(vec3 point, vec3 face, vec3 n)
{
  vec3 light = vec3(0.0);
  for (int i = 0; i < lamp_count; i++) {
    vec4 spot = texelFetch(lamps, ivec2(3 * i, 0), 0);
    vec4 strength = texelFetch(lamps, ivec2(3 * i + 1, 0), 0);
    vec4 aim = texelFetch(lamps, ivec2(3 * i + 2, 0), 0);
    vec3 opening = spot.xyz + (strength.w < -1.0 ? 0.0 : RECESS) * aim.xyz;
    vec3 way = (opening - face) / max(distance(opening, face), 1e-3);
    float span = distance(spot.xyz, face);
    float beam = clamp((-dot(way, aim.xyz) - strength.w) / aim.w, 0.0, 1.0);
    float share = beam * smoothstep(0.0, 0.4, 1.0 - span / spot.w) / (span * span + 1.0);
    if (share > 0.0 && !is_blocked(point, opening)) {
      light += strength.rgb * share * (0.3 + 0.7 * max(dot(way, n), 0.0));
    }
  }
  return light / (1.0 + max(light.r, max(light.g, light.b)));
}

/* It takes two faces at an angle, so no slope, and no road over its ground, darkens itself. */
float corner_of(vec4 face, vec4 other)
{
  float cosine = dot(face.xyz, other.xyz);
  return smoothstep(0.0, 1.0, face.w) * smoothstep(0.0, 1.0, other.w) * (1.0 - cosine * cosine);
}

/* What one face does to those at a right angle to it. This needs no sight of them, so it holds also
 * under a floor and past the end of a wall, in the cells that a wall's rim looks up. */
vec3 across(vec4 face, int axis)
{
  vec3 darkened = vec3(DEEPEST);
  darkened[axis] = 0.0;
  return darkened * smoothstep(0.0, 1.0, face.w) * smoothstep(0.82, 0.9, abs(face[axis]));
}

void main()
{
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  vec4 nearest = vec4(0.0);
  vec3 facing = vec3(0.0), corner = vec3(0.0), light = vec3(0.0);
  for (int i = 0; i < 6; i++) {
    vec4 face = nearest_face(cell, i, vec3(cell));
    corner = max(corner, max(across(face, i >> 1), corner_of(nearest, face)));
    nearest = face.w > nearest.w ? face : nearest;
    facing += face.xyz * smoothstep(0.0, 1.0, face.w);
  }
  if (nearest.w > 0.0) {
    /* Beside a wall that is askew, a look along an axis can pass the end of the next wall. */
    ivec3 clear = cell + ivec3(round(1.2 * nearest.xyz));
    for (int i = 0; i < 6; i++) {
      corner = max(corner, corner_of(nearest, nearest_face(clear, i, vec3(cell))));
    }
    vec3 on_face = vec3(cell) - DARKENING * (1.0 - nearest.w) * nearest.xyz;
    light = lamplight(vec3(cell), on_face, facing / max(length(facing), 1e-6));
  }
  imageStore(grid, cell, vec4(min(corner, DEEPEST), 0.0));
  imageStore(grid, cell + ivec3(0, 0, int(CELLS.z)), vec4(light, 0.0));
}
