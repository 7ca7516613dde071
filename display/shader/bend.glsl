/* locomotion/bend/ is the reference. Points count from scene.anchor. */

/* A point of a face, and the face's normal there, of any length. */
struct Bent {
  vec3 point;
  vec3 normal;
};

vec2 thesis_rise(vec2 offset)
{
  float reach = scene.anchor.w, p = scene.bowl.y;
  return scene.bowl.x * reach / p * pow(max(abs(offset) / reach, 1e-9), vec2(p));
}

Bent thesis_bent(vec3 flat_point, vec3 face)
{
  float reach = scene.anchor.w, p = scene.bowl.y;
  vec2 rise = thesis_rise(flat_point.xy);
  /* Far out, single precision spoils the thesis's difference, and the derivative equals it. */
  vec2 middle = (flat_point.xy + 0.5) / reach;
  vec2 derivative = sign(middle) * scene.bowl.x * pow(max(abs(middle), 1e-9), vec2(p - 1.0));
  vec2 slope = mix(thesis_rise(flat_point.xy + 1.0) - rise, derivative,
                   step(64.0, abs(flat_point.xy)));
  vec3 up = normalize(vec3(-slope, 1.0));
  float height = flat_point.z + scene.anchor.z;
  /* What a metre towards the east and the north becomes: the higher, the shorter. */
  vec2 lost = height * up.z * (p - 1.0) * abs(derivative) / (reach * max(abs(middle), 1e-9));
  vec2 climb = p * rise * sign(flat_point.xy) / max(abs(flat_point.xy), 1e-6);
  vec3 east = vec3(1.0 - lost.x, 0.0, climb.x) + lost.x * up.x * up;
  vec3 north = vec3(0.0, 1.0 - lost.y, climb.y) + lost.y * up.y * up;
  Bent result;
  result.point = vec3(flat_point.xy, rise.x + rise.y - scene.anchor.z) + up * height;
  result.normal = mat3(cross(north, up), cross(up, east), cross(east, north)) * face;
  return result;
}

/* A grid's slopes towards the east and the north at a place, and its height. */
vec3 ground_at(sampler2D heights, vec4 grid, vec2 place)
{
  ivec2 last = textureSize(heights, 0) - 1;
  vec2 unbounded = (place + (scene.anchor.xy - grid.xy)) * grid.z;
  vec2 cells = clamp(unbounded, vec2(0.0), vec2(last));
  ivec2 i = min(ivec2(cells), last - 1);
  vec2 share = cells - vec2(i);
  vec4 corners = textureGather(heights, vec2(i + 1) / vec2(last + 1));
  vec2 west = corners.wx, east = corners.zy;
  vec2 rows = mix(west, east, share.x), rise = east - west;
  vec2 slopes = vec2(mix(rise.x, rise.y, share.y), rows.y - rows.x) * vec2(equal(cells, unbounded));
  return vec3(slopes * grid.z, grid.w - scene.anchor.z + mix(rows.x, rows.y, share.y));
}

/* The same for the low skyline's base: the ground, or the mound under the feet. */
vec3 base_at(vec2 place, float r)
{
  float past = max(r - scene.skyline.y, 0.0), slant = length(vec2(past, scene.skyline.z));
  vec3 mound = vec3(-past / slant * place / r, scene.skyline.z - scene.skyline.w - slant);
  vec3 land = ground_at(ground, scene.grid, place);
  return mound.z > land.z ? mound : land;
}

/* The low skyline over a relief: how the new height changes with x, y and z, and that height. */
vec4 lowered(vec3 flat_point, float r, bool landmark)
{
  float knee = scene.skyline.x, over_the_lowest = flat_point.z + scene.anchor.z - scene.grid.w;
  if (knee == 0.0 || landmark || over_the_lowest < knee) {
    return vec4(0.0, 0.0, 1.0, flat_point.z);
  }
  vec3 base = base_at(flat_point.xy, r);
  float height = max(flat_point.z - base.z, knee), kept = knee * knee / (height * height);
  float z = height > knee ? base.z + knee * (2.0 - knee / height) : flat_point.z;
  return vec4(base.xy * (1.0 - kept), kept, z);
}

/* Outward, up, and how much each grows for a metre of ground. `change` is how much those last two do. */
vec4 profile_at(float away, out vec2 change)
{
  float reach = scene.anchor.w, inside = min(away, reach);
  if (scene.shape.x == 0.0) {
    float p = scene.bowl.y, slope = scene.bowl.x * pow(inside / reach, p - 1.0);
    change = vec2(0.0, (p - 1.0) * slope / inside) * step(away, reach);
    return vec4(away, slope * (away - inside * (1.0 - 1.0 / p)), 1.0, slope);
  }
  float steps = inside * scene.shape.x;
  int row = min(int(steps), 511);
  vec4 profile = mix(scene.rows[row], scene.rows[row + 1], steps - float(row));
  change = (scene.rows[row + 1].zw - scene.rows[row].zw) * scene.shape.x * step(away, reach);
  return vec4(profile.xy + profile.zw * (away - inside), profile.zw);
}

Bent bent(vec3 flat_point, vec3 face, bool landmark)
{
  Bent result;
  result.point = flat_point;
  result.normal = face;
#ifdef BENT
  float reach = scene.anchor.w;
  float r = max(length(flat_point.xy), 1e-6);
  if (scene.bowl.w > 0.5) {
    if (r <= reach) {
      result = thesis_bent(flat_point, face);
    }
    return result;
  }
  vec2 outward = flat_point.xy;
  bool rolled = any(notEqual(scene.shape.zw, vec2(0.0)));
  if (rolled) {
    outward = scene.shape.zw * dot(outward, scene.shape.zw);
  }
  float away = max(length(outward), 1e-6);
  vec2 change;
  vec4 profile = profile_at(away, change);
  vec4 height = lowered(flat_point, r, landmark);
  float per_knee = height.w > 0.0 ? scene.bowl.z : -scene.shape.y;
  float over = max(height.w * per_knee, 1.0); /* the height or the depth in knees */
  float shown = over > 1.0 ? (2.0 - 1.0 / over) / per_knee : height.w;
  vec2 way = outward / away;
  float shrink = inversesqrt(dot(profile.zw, profile.zw));
  vec2 tangent = profile.zw * shrink;
  vec3 up = vec3(-tangent.y * way, tangent.x);
  result.point = vec3(flat_point.xy + way * (profile.x - away), profile.y) + shown * up;

  /* A slope changes as heights are squeezed, and as the ground is stretched outward and round. */
  vec3 squeeze = height.xyz / (over * over);
  vec2 lean = face.xy * squeeze.z - face.z * squeeze.xy;
  float leans_out = dot(lean, way), turn = (tangent.x * change.y - tangent.y * change.x) * shrink;
  float longer = dot(profile.zw, tangent) - shown * turn;
  float wider = rolled ? 1.0 : (profile.x - shown * tangent.y) / away;
  result.normal = wider * (leans_out * vec3(tangent.x * way, tangent.y) + longer * face.z * up) +
                  longer * vec3(lean - leans_out * way, 0.0);
#endif
  return result;
}
