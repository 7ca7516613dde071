"""What `tsunami bench` measures. Only `jobs` and `meters` can be imported without bpy."""
