"""The VR loop: Blender's own OpenXR session, with our technique moving the user."""

from __future__ import annotations

import time

import bpy
import gpu

from ...core.errors import TsunamiError
from ...display.overlay.step_overlay import draw_in_viewport
from ...display.shading import Shading
from ...display.studio_light import wants_sky
from ...locomotion.input.lost_controllers import LOST_AFTER
from ...locomotion.techniques import technique_named
from ...scenes.reading.start import start_pose
from ...scenes.stand_in.stand_in_scene import is_stand_in, source_of
from ..view.scene_view import SceneView
from ..viewport import redraw_panels
from ..xr import actions
from ..xr.display_clock import DisplayClock
from ..xr.frame_meter import FrameMeter
from ..xr.navigation import XrView, session_settings
from ..xr.openxr_runtime import why_no_session
from .activity import ActivityHost
from .beginning import ResumingLoop, chosen_beginning
from .player_loop import Beginning

SESSION_LOST = "The VR session has ended without being stopped.\nCheck the headset and its link."
GAMEPAD_REFUSED = "Some runtimes refuse a gamepad: turn off Gamepad under Technique > Controls."
IDLE_TICKS = 10  # more than all timers give in one frame


def session_running(context: bpy.types.Context) -> bool:
    """Whether Blender has a VR session, ours or not."""
    # In a load handler, Blender 4.5 may have no context, and would crash on it.
    possible = bpy.app.build_options.xr_openxr and hasattr(context, "as_pointer")
    return bool(possible and bpy.types.XrSessionState.is_running(context))


class VrLoop(ResumingLoop):
    """The activity that steps the Player once for each frame that the headset draws."""

    def __init__(
        self,
        host: ActivityHost,
        scene_view: SceneView,
        start: Beginning | None,
    ) -> None:
        """Without a `start`, the user begins at the session's landmark."""
        self._view, scene = XrView(), scene_view.source.scene
        super().__init__(host, scene_view, start or self._landmark(scene))
        self._view.hide_scene(True)  # it is dark until the first step
        self.meter = FrameMeter()
        self._clock = DisplayClock()
        self._gamepad: bool = scene.tsunami.use_gamepad
        self._idle_ticks = 0
        self._controllers = actions.Controllers()
        self._active = self._drawn = False
        self._last_time = time.perf_counter()
        self._handlers = [
            self.host.draw_handler(self._draw, "XR"),
            self.host.draw_handler(self._draw_at_desk, "WINDOW"),
        ]

    def _landmark(self, scene: bpy.types.Scene) -> Beginning:
        place = self._view.landmark(scene)
        return lambda _scene, _world: place

    def tick(self, context: bpy.types.Context) -> None:
        if not session_running(context):
            if context.window_manager.xr_session_state is None:
                raise TsunamiError(_why_ended(self._active, self._gamepad))
            self.host.stop()
            return
        if self.scene_view.source.left:
            self.follow_window(context.window)
        scene = self.scene_view.source.scene
        if not (scene.tsunami.use_in_vr or self.host.supervisor):
            self.host.stop()
            return
        self._view.insist()
        self._view.light_by_day()  # before the load looks at the shading
        self.load()
        # Other timers tick too, and a second step in one frame would mix old and new poses.
        if self._drawn:
            self._drawn = False
            self.meter.timed(lambda: self._frame(context, scene))
            if self.meter.count_frame() and not self._measuring():
                redraw_panels()
        elif self._active:
            self._idle_ticks += 1
            # Behind its menu a runtime may ask for no frames at all. A trial has to hear of that.
            if self._idle_ticks > IDLE_TICKS and time.perf_counter() > self._last_time + LOST_AFTER:
                self._frame(context, scene)

    def show_progress(self) -> None:
        redraw_panels()

    def _measuring(self) -> bool:
        """Whether a trial or a Headset Check runs, which a redraw at the desk may cost a frame."""
        supervisor = self.host.supervisor
        return supervisor.trial_runs if supervisor else self.guide is not None

    def _frame(self, context: bpy.types.Context, scene: bpy.types.Scene) -> None:
        now, self._idle_ticks = time.perf_counter(), 0
        elapsed, self._last_time = self._clock.step(now - self._last_time), now
        state, unit = context.window_manager.xr_session_state, scene.unit_settings.scale_length
        if not self._active:
            if not actions.activate(context, actions.SET):
                raise TsunamiError("This session began without Tsunami. Stop VR and start again.")
            self._active = True
        if self._view.new_landmark() and not self.host.supervisor:
            self._start = self._landmark(scene)
            if self.player:
                self.player.recentre()
        player = self.ready_player(scene)
        if not self._view.settled(state, unit) or player is None:
            return
        frame = self._controllers.read(context, unit, elapsed, gamepad=self._gamepad)
        step = self.advance(player, frame, scene, sky=wants_sky(session_settings().shading))
        self._view.hide_scene(self.scene_view.draws)
        display = self.scene_view.display
        self._view.stop_smoothing(display is None or display.mode.flat_too)
        self._controllers.pulse(context, step.pulses, elapsed)
        self._view.see_all(player.world, step.rig, player.coming_bend or step.bend)
        self._view.navigate(state, player.navigation, unit)

    def _draw(self) -> None:
        self._drawn = True
        self.meter.timed(lambda: self.overlay.draw(self.scene_view.display))

    def _draw_at_desk(self) -> None:
        """A stand-in is empty, so draw the scene there too."""
        context = bpy.context
        if is_stand_in(context.scene) and not context.space_data.mirror_xr_session:
            draw_in_viewport(self.scene_view.display, context.scene)

    def before_save(self) -> None:
        super().before_save()
        self._view.give_back()

    def after_save(self) -> None:
        self._view.take_again()
        super().after_save()

    def close(self) -> None:
        for end in self._handlers:
            end()
        self._view.close()
        _hand_back()
        super().close()


def _why_ended(had_frames: bool, gamepad: bool) -> str:
    vulkan_in = bpy.app.version if gpu.platform.backend_type_get() == "VULKAN" else None
    cause = SESSION_LOST if had_frames else why_no_session(vulkan_in)
    return f"{cause}\n{GAMEPAD_REFUSED}" if gamepad else cause


def _hand_back() -> None:
    if session_running(context := bpy.context):
        actions.activate(context, actions.STOCK_SET)
        context.window_manager.xr_session_state.reset_to_base_pose(context)


def running(host: ActivityHost) -> VrLoop | None:
    """The current activity, if it is VR."""
    return host.current if isinstance(host.current, VrLoop) else None


def start(host: ActivityHost, context: bpy.types.Context) -> None:
    """Enter VR where Begin At says. A session that is already running is taken over."""
    if not bpy.app.build_options.xr_openxr:
        raise TsunamiError("This build of Blender has no VR support. Get one from blender.org.")
    if bpy.app.background or context.window is None:
        raise TsunamiError("VR needs Blender's window. Start Blender without --background.")
    host.stop()
    technique_named(context.scene.tsunami.technique)
    scene_view = _scene_view(host, context.window)
    if not session_running(context):
        if context.window_manager.xr_session_state is not None:
            raise TsunamiError("The last VR session is still closing. Try again in a moment.")
        host.starting_vr = True
        try:
            _toggle_session(context)
        finally:
            host.starting_vr = False
        if not session_running(context):
            raise TsunamiError(_why_ended(False, scene_view.source.scene.tsunami.use_gamepad))
    _run(VrLoop(host, scene_view, chosen_beginning(host, context)))
    if not context.scene.tsunami.use_in_vr:
        context.scene.tsunami.use_in_vr = True


def stop(host: ActivityHost, context: bpy.types.Context) -> None:
    """End the loop and Blender's VR session."""
    if running(host):
        host.stop()
    if session_running(context):
        _toggle_session(context)


def take_over(host: ActivityHost, *, at_landmark: bool) -> None:
    """Join a session that something else started. Where we cannot, it keeps its own controls."""
    window = _window()
    if not running(host) and source_of(window.scene).tsunami.use_in_vr:
        try:
            host.stop()
            scene_view = _scene_view(host, window)
            _run(VrLoop(host, scene_view, None if at_landmark else start_pose))
        except Exception as error:  # noqa: BLE001
            host.fail(error)


def join_starting_session(host: ActivityHost) -> None:
    """Give a session that is about to start our actions, and take it over unless it is ours."""
    try:
        actions.create_actions(bpy.context, gamepad=source_of(_window().scene).tsunami.use_gamepad)
    except TsunamiError as error:
        host.fail(error)
        return
    if not host.starting_vr:
        take_over(host, at_landmark=True)


def rejoin(host: ActivityHost) -> None:
    """Go on in a newly loaded file, if the session has outlasted the old one."""
    _hand_back()
    if session_running(bpy.context):
        take_over(host, at_landmark=False)


def _window() -> bpy.types.Window:
    return bpy.context.window or bpy.context.window_manager.windows[0]


def _scene_view(host: ActivityHost, window: bpy.types.Window) -> SceneView:
    return SceneView(
        window, lambda: Shading.of(session_settings().shading), host.forced_display, immersive=True
    )


def _toggle_session(context: bpy.types.Context) -> None:
    areas = (context.area, *context.window.screen.areas)
    area = next((area for area in areas if area and area.type == "VIEW_3D"), None)
    if area is None:
        raise TsunamiError("VR starts from a 3D Viewport, and this window has none.")
    with context.temp_override(area=area):
        bpy.ops.wm.xr_session_toggle()


def _run(loop: VrLoop) -> None:
    loop.host.start(loop)
    with bpy.context.temp_override(window=loop.scene_view.source.window):
        bpy.ops.tsunami.loop()
