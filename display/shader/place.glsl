/* The vertex shader. `call` is (kind, first, end, patches an instance); kind is a patch level,
 * or -1 for plain triangles, or -2 for copies. `list` holds the patches or the copies. */

/* The tables are laid out in vertex_buffer.py. */
vec4 table_texel(sampler2D table, int i)
{
  return texelFetch(table, ivec2(i & 4095, i >> 12), 0);
}

vec4 vertex_texel(int number, int part)
{
  return table_texel(vertices, int(draw_state[3].x) * number + part);
}

vec4 list_texel(int i)
{
  return table_texel(list, i);
}

/* An object has four: 1 if it is hidden or 2 if it is shifted, and three rows of that matrix. */
vec4 object_texel(int i)
{
  return table_texel(objects, i);
}

/* A number n that is stored as -1 - n over a landmark. */
int unmarked(float number)
{
  return int(max(number, -1.0 - number));
}

/* The nearest point that an edge of a coarser level has. */
int snapped(int along, int edge_level)
{
  int stride = 1 << (call.x - edge_level);
  return (along + stride / 2) / stride * stride;
}

/* Put a position and a normal under three rows of a matrix. */
void place(vec4 x, vec4 y, vec4 z, inout vec4 first, inout vec4 second)
{
  first.xyz = vec4(first.xyz, 1.0) * mat3x4(x, y, z);
  mat3 cofactors = mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
  second.xyz = second.xyz * cofactors;
  second.xyz /= max(length(second.xyz), 1e-20);
}

void main()
{
  int number = gl_VertexID;
  bool wide = draw_state[3].x > 1.0;
  vec4 first, second = vec4(0.0), third = vec4(1.0, 1.0, 1.0, 0.0);
  patch_face = vec3(0.0);
  if (call.x >= 0) {
    int row = call.y + gl_InstanceID * call.w + (number >> 16);
    if (row >= call.z) {
      gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
      return;
    }
    ivec4 corners = ivec4(list_texel(row));
    int n = 1 << call.x, i = number & 255, j = (number >> 8) & 255;
    if (j == 0) {
      i = snapped(i, corners.w & 7);
    }
    else if (i + j == n) {
      j = snapped(j, (corners.w >> 3) & 7);
      i = n - j;
    }
    else if (i == 0) {
      j = snapped(j, corners.w >> 6);
    }
    vec3 share = vec3(n - i - j, i, j) / float(n);
    vec4 a = vertex_texel(corners.x, 0), b = vertex_texel(corners.y, 0), c = vertex_texel(corners.z, 0);
    first = vec4((mat3x4(a, b, c) * share).xyz, a.w);
    patch_face = cross(b.xyz - a.xyz, c.xyz - a.xyz);
    if (wide) {
      second = mat3x4(vertex_texel(corners.x, 1), vertex_texel(corners.y, 1),
                      vertex_texel(corners.z, 1)) * share;
      third = mat3x4(vertex_texel(corners.x, 2), vertex_texel(corners.y, 2),
                     vertex_texel(corners.z, 2)) * share;
    }
  }
  else {
    first = vertex_texel(number, 0);
    if (wide) {
      second = vertex_texel(number, 1);
      third = vertex_texel(number, 2);
    }
  }
  int look = 2 * unmarked(first.w);
  vec4 coat = table_texel(looks, look);
  float stored_owner = table_texel(looks, look + 1).x;
  if (call.x == -2) {
    int row = 4 * (call.y + gl_InstanceID);
    place(list_texel(row), list_texel(row + 1), list_texel(row + 2), first, second);
    vec4 tint = list_texel(row + 3);
    coat.rgb *= tint.rgb;
    stored_owner = tint.w;
  }
  int owner = 4 * unmarked(stored_owner);
  float state = object_texel(owner).x;
  if (state == 1.0) {
    gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
    return;
  }
  if (state == 2.0) {
    place(object_texel(owner + 1), object_texel(owner + 2), object_texel(owner + 3), first, second);
  }
  landmark = float(min(first.w, stored_owner) < 0.0);
  int packed_polish = int(coat.w);
  polish = vec3(packed_polish & 255, (packed_polish >> 8) & 255, packed_polish >> 16) / 255.0;
  normal = second.xyz;
  colour = coat.rgb * third.rgb;
  uv = vec2(second.w, third.w);
  flat_point = first.xyz - scene.anchor.xyz;
  bent_point = bent(flat_point, vec3(0.0), landmark > 0.5).point;
  gl_Position = scene.projection * (scene.view * vec4(bent_point, 1.0));
}
