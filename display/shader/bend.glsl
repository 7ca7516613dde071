/* locomotion/bend/ is the reference. Points count from scene.anchor. */

struct Bent {
  vec3 point;
  vec3 up;       /* the bowl's normal */
  vec3 squeeze;  /* how the shown height changes with the flat x, y and z */
};

vec2 thesis_rise(vec2 offset)
{
  float reach = scene.anchor.w, p = scene.bowl.y;
  return scene.bowl.x * reach / p * pow(max(abs(offset) / reach, 1e-9), vec2(p));
}

Bent thesis_bent(vec3 flat_point)
{
  float reach = scene.anchor.w, p = scene.bowl.y;
  vec2 rise = thesis_rise(flat_point.xy);
  /* Far out, single precision spoils the thesis's difference, and the derivative equals it. */
  vec2 middle = (flat_point.xy + 0.5) / reach;
  vec2 derivative = sign(middle) * scene.bowl.x * pow(max(abs(middle), 1e-9), vec2(p - 1.0));
  vec2 slope = mix(thesis_rise(flat_point.xy + 1.0) - rise, derivative,
                   step(64.0, abs(flat_point.xy)));
  Bent result;
  result.up = normalize(vec3(-slope, 1.0));
  result.point = vec3(flat_point.xy, rise.x + rise.y - scene.anchor.z) +
                 result.up * (flat_point.z + scene.anchor.z);
  result.squeeze = vec3(0.0, 0.0, 1.0);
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

/* Outward, up, and how much each grows for a metre of ground. */
vec4 profile_at(float away)
{
  float reach = scene.anchor.w, inside = min(away, reach);
  if (scene.shape.x == 0.0) {
    float p = scene.bowl.y, slope = scene.bowl.x * pow(inside / reach, p - 1.0);
    return vec4(away, slope * (away - inside * (1.0 - 1.0 / p)), 1.0, slope);
  }
  float steps = inside * scene.shape.x;
  int row = min(int(steps), 511);
  vec4 profile = mix(scene.rows[row], scene.rows[row + 1], steps - float(row));
  return vec4(profile.xy + profile.zw * (away - inside), profile.zw);
}

Bent bent(vec3 flat_point, bool landmark)
{
  Bent result;
  result.point = flat_point;
  result.up = vec3(0.0, 0.0, 1.0);
  result.squeeze = result.up;
#ifdef BENT
  float reach = scene.anchor.w;
  float r = max(length(flat_point.xy), 1e-6);
  if (scene.bowl.w > 0.5) {
    if (r <= reach) {
      result = thesis_bent(flat_point);
    }
    return result;
  }
  vec2 outward = flat_point.xy;
  if (any(notEqual(scene.shape.zw, vec2(0.0)))) {
    outward = scene.shape.zw * dot(outward, scene.shape.zw);
  }
  float away = max(length(outward), 1e-6);
  vec4 profile = profile_at(away);
  vec4 height = lowered(flat_point, r, landmark);
  float per_knee = height.w > 0.0 ? scene.bowl.z : -scene.shape.y;
  float over = max(height.w * per_knee, 1.0); /* the height or the depth in knees */
  float shown = over > 1.0 ? (2.0 - 1.0 / over) / per_knee : height.w;
  vec2 way = outward / away;
  result.up = normalize(vec3(-profile.w * way, profile.z));
  result.point = vec3(flat_point.xy + way * (profile.x - away), profile.y) + shown * result.up;
  result.squeeze = height.xyz / (over * over);
#endif
  return result;
}
