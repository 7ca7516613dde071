/* What one eye needs. Lengths are metres. The layout is packed in tile_renderer.py. */
struct Scene {
  mat4 view;
  mat4 projection;
  vec4 anchor;  /* the bowl's origin, or the eye in a flat world; w: the reach */
  vec4 bowl;    /* rim slope, exponent, 1 / knee, Thesis Form */
  vec4 options; /* lights are fixed in the world, lit, specular, dimming past the reach */
  vec4 ambient;
  vec4 light_direction[4];
  vec4 light_diffuse[4]; /* w: how far the light wraps around */
  vec4 light_specular[4];
  vec4 grid;    /* the ground's south-west corner in the world, 1 / its cell, its lowest height */
  vec4 skyline; /* over a relief: knee (0 without one), and the mound's plateau, shoulder and depth */
  mat4 to_sun;  /* from the world into the shadow map */
  vec4 sun;     /* the way to it; w: the size of the map's texels, or 0 without shadows */
  vec4 peephole; /* where the marker is shown; w: whether to see through what hides it */
  vec4 floors;   /* the flat heights of the user's feet and of the marker */
  vec4 piece;    /* unless x is 0: from the anchor, the radius and the height past which all is cut off */
  vec4 bare;     /* `grid` for the ground without its decks */
  vec4 shape;    /* 1 / the table's step, or 0 for the bowl; 1 / the knee of depths; the axis, or 0 */
  vec4 rows[513]; /* the table as far as it has risen: outward, up, and how much each grows */
  vec4 eye;       /* from the anchor; or, where w is 0, the way to an eye without perspective */
  vec4 cues;      /* whether the daylight is that of the depth cues, and there are lamps; the darkest wall's normal */
  vec4 viewer;    /* the head in the flat world; w: the strength of detail */
  vec4 surveyed;  /* the centre of the grid of corners and lamps; w: whether there is one */
};
