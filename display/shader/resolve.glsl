/* Copies the picture into Blender's view with its depth, and smooths stair-stepped edges.
 * `options` is (smooth, bent, with the sky behind it). canvas.py explains LAID_OVER and PEEPHOLE. */

ivec2 inside(ivec2 pixel)
{
  return clamp(pixel, ivec2(0), textureSize(picture, 0) - 1);
}

vec4 texel_at(ivec2 pixel)
{
  return texelFetch(picture, inside(pixel), 0);
}

float brightness_of(vec4 texel)
{
  return sqrt(dot(texel.rgb, vec3(0.3, 0.55, 0.15)) + 0.6 * max(1.0 - texel.a, 0.0));
}

float brightness(ivec2 pixel)
{
  return brightness_of(texel_at(pixel));
}

/* How many pixels an edge runs on for, and to which side it then steps. */
vec2 edge_end(ivec2 pixel, ivec2 along, ivec2 across, float level, float contrast)
{
  for (int i = 1; i <= 6; i++) {
    ivec2 at = pixel + i * along;
    float change = (brightness(at) + brightness(at + across)) / 2.0 - level;
    if (abs(change) > contrast / 4.0) {
      return vec2(float(i) - 0.5, change);
    }
  }
  return vec2(8.0, 0.0);
}

/* The neighbour across an edge, and how much of this pixel it would cover. */
float coverage(ivec2 pixel, float own, out ivec2 across)
{
  vec2 ahead = vec2(brightness(pixel + ivec2(1, 0)), brightness(pixel + ivec2(0, 1))) - own;
  vec2 behind = vec2(brightness(pixel - ivec2(1, 0)), brightness(pixel - ivec2(0, 1))) - own;
  vec2 contrast = max(abs(ahead), abs(behind));
  int axis = contrast.x > contrast.y ? 0 : 1;
  bool forward = abs(ahead[axis]) > abs(behind[axis]);
  across = ivec2(1 - axis, axis) * (forward ? 1 : -1);
  if (contrast[axis] < 0.05) {
    return 0.0;
  }
  float jump = forward ? ahead[axis] : behind[axis];
  vec2 a = edge_end(pixel, across.yx, across, own + jump / 2.0, contrast[axis]);
  vec2 b = edge_end(pixel, -across.yx, across, own + jump / 2.0, contrast[axis]);
  vec2 nearer = a.x < b.x ? a : b;
  float step_cover = nearer.y * jump > 0.0 ? 0.5 - nearer.x / (a.x + b.x) : 0.0;
  /* A lone pixel has no long edge, and flickers most. */
  return max(step_cover, a.x + b.x < 2.5 ? 0.25 : 0.0);
}

float depth_at(ivec2 pixel)
{
  return texelFetch(depths, inside(pixel), 0).r;
}

/* Whether an even pixel holds something that See Through has taken out. */
bool is_ghost(ivec2 kept)
{
  return texel_at(kept).a >= GHOST;
}

/* Faces that meet without sharing vertices are cut differently, and part when they bend. This is
 * the pixel beside such a crack, if an empty one lies in it. */
ivec2 past_crack(ivec2 empty)
{
  int widest = int(ceil(CRACK * scene.projection[1].y * float(textureSize(picture, 0).y) / 2.0));
  if (min(depth_at(empty - ivec2(widest, 0)), depth_at(empty - ivec2(0, widest))) == 1.0) {
    return empty; /* open sky */
  }
  for (int i = 0; i < 2 * widest; i++) {
    ivec2 across = ivec2(i & 1, 1 - (i & 1)), side = empty - (1 + i / 2) * across;
    float depth = depth_at(side), gap = abs(depth_at(side + (widest + 1) * across) - depth);
    if (depth < 1.0 && gap < 0.1 * depth && !is_ghost(side)) {
      return side;
    }
  }
  return empty;
}

/* A ghost, as a veil to lay over what is behind it. Only broad shapes get an outline: a line round
 * every leaf or railing would be a scribble. */
vec4 veil(ivec2 kept)
{
  bool at_an_edge = false;
  for (int i = 0; i < 4; i++) {
    ivec2 way = i < 2 ? ivec2(4 * i - 2, 0) : ivec2(0, 4 * i - 10);
    bool ends = !is_ghost(kept + way) && !is_ghost(kept + 3 * way) && !is_ghost(kept + 6 * way);
    at_an_edge = at_an_edge || (ends && is_ghost(kept - 3 * way) && is_ghost(kept - 6 * way));
  }
  vec3 own = texel_at(kept).rgb;
  return at_an_edge ? vec4(mix(own, vec3(1.0), 0.25), 0.6) : vec4(own, 0.25);
}

/* The even pixel next to this one that holds a ghost, if any does. */
ivec2 ghost_beside(ivec2 pixel)
{
  ivec2 kept = pixel & ~1;
  for (int i = 1; i < 4 && !is_ghost(kept); i++) {
    kept = (pixel + ivec2(i & 1, i >> 1)) & ~1;
  }
  return kept;
}

void main()
{
  bool bent = options.y > 0.5, laid_over = LAID_OVER == 1, peephole = PEEPHOLE == 1;
  ivec2 pixel = ivec2(place * vec2(textureSize(picture, 0))), across = ivec2(0);
  if (laid_over && texel_at(pixel).a == 0.0) {
    discard;
  }
  ivec2 kept = pixel & ~1, behind = all(equal(pixel, kept)) ? pixel + ivec2(1, 0) : pixel;
  if (peephole && depth_at(behind) == 1.0 && is_ghost(ghost_beside(pixel))) {
    /* Nothing is behind it, as in a hillside, so it stays: a hole would show only the sky. */
    pixel = ghost_beside(pixel);
    result = texel_at(pixel) - vec4(0.0, 0.0, 0.0, GHOST);
  }
  else if (peephole && is_ghost(kept)) {
    pixel = behind;
    vec4 over = veil(kept);
    result = mix(texel_at(pixel), vec4(over.rgb, 1.0), over.a);
  }
  else {
    result = texel_at(pixel);
    float cover = options.x > 0.5 ? coverage(pixel, brightness_of(result), across) : 0.0;
    if (cover > 0.0 && !(peephole && is_ghost(ghost_beside(pixel + across)))) {
      ivec2 other = pixel + across;
      if (bent && depth_at(other) == 1.0) {
        other = past_crack(other);
      }
      result = mix(result, texel_at(other), cover);
    }
  }
  float depth = depth_at(pixel);
  if (bent && depth == 1.0) {
    ivec2 side = past_crack(pixel);
    if (any(notEqual(side, pixel))) {
      result = texel_at(side);
      depth = depth_at(side);
    }
  }
  if (options.z > 0.5 && result.a < 1.0) {
    result += (1.0 - result.a) * vec4(sky_at(degrees(atan(sight.z, length(sight.xy)))), 1.0);
  }
  mat4 lens = scene.projection;
  if (bent && lens[3].w == 0.0 && depth < 1.0) { /* the bent program's is linear */
    depth = min(0.5 + 0.5 * (lens[3].z / (depth * DEPTH_RANGE) - lens[2].z), 1.0);
  }
  gl_FragDepth = depth;
}
