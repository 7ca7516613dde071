/* Reads a draw call's images by its state, which uploaded.py packs into the columns of `draw_state`:
 * (glow, lit), then (cutoff, see-through, extension, closest), then whether it has each image, and
 * last the texels of a vertex. */

vec4 image_texel(sampler2D picture)
{
  vec4 options = draw_state[1];
  vec2 size = vec2(textureSize(picture, 0)), dx = dFdx(uv), dy = dFdy(uv), at = uv;
  if (options.z > 2.5) { /* Mirror */
    at = 1.0 - abs(mod(at, 2.0) - 1.0);
  }
  if (options.z > 0.5) { /* all but Repeat */
    vec2 rim = clamp(max(abs(dx), abs(dy)), 0.5 / size, vec2(0.5));
    at = clamp(at, rim, 1.0 - rim);
  }
  if (options.w > 0.5) { /* Closest, with edges one pixel wide */
    vec2 edge = floor(at * size + 0.5), pixel = clamp((abs(dx) + abs(dy)) * size, 1e-6, 1.0);
    at = (edge + clamp((at * size - edge) / pixel, -0.5, 0.5)) / size;
  }
  bool clipped = options.z == 2.0 && any(notEqual(uv, clamp(uv, 0.0, 1.0)));
  return textureGrad(picture, at, dx, dy) * float(!clipped);
}

vec4 base_texel()
{
  if (draw_state[2].x == 0.0) {
    return vec4(1.0);
  }
  return image_texel(image);
}

vec3 emission()
{
  if (draw_state[2].y == 0.0) {
    return draw_state[0].rgb;
  }
  return draw_state[0].rgb * image_texel(glow_image).rgb;
}

/* Takes base_texel().a. Far off, filtering thins leaves out, so they count for more. */
bool is_cut_out(float alpha)
{
  if (draw_state[1].x == 0.0) {
    return false;
  }
  vec2 size = vec2(textureSize(image, 0));
  float texels = min(length(dFdx(uv) * size), length(dFdy(uv) * size));
  return alpha * (1.0 + 0.25 * log2(max(texels, 1.0))) < draw_state[1].x;
}

float opacity(float alpha)
{
  vec4 options = draw_state[1];
  return options.y > 0.5 ? polish.z * (options.x > 0.0 ? 1.0 : alpha) : 1.0;
}
