"""Real Blender in a real OpenXR session, with scripted poses and buttons. See README.md."""
