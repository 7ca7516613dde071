"""What Copy Error Report copies."""

from __future__ import annotations

import platform

import bpy
import gpu
import numpy as np

from ...core.manifest import VERSION
from ...core.wheels import FOR_MAPS, lacking
from ..xr.openxr_runtime import active_runtime


def error_report(traceback: str) -> str:
    """The versions, the graphics card and the runtime, and then a `plain_traceback`."""
    return "\n".join(
        [
            f"Tsunami {VERSION}, the {'small' if lacking(*FOR_MAPS) else 'full'} zip",
            f"Blender {bpy.app.version_string}",
            f"Python {platform.python_version()}, numpy {np.__version__}",
            f"System: {platform.system()} {platform.release()}, {platform.machine()}",
            f"Graphics: {_graphics()}",
            f"Runtime: {_runtime()}",
            "",
            traceback or "Nothing has failed.",
        ]
    )


def _graphics() -> str:
    if bpy.app.background:
        return "none, as Blender has no window"
    card = gpu.platform
    return f"{card.renderer_get()}, {card.backend_type_get()}, {card.version_get()}"


def _runtime() -> str:
    if (runtime := active_runtime()) is None:
        return "none is active"
    return runtime.name if runtime.readable else f"{runtime.name}, whose file cannot be read"
