"""A study's statistics, figures and page. It needs no Blender."""
