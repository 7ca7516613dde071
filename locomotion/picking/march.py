"""Follows a pulled-back ray from the hand, stretch by stretch, to its first hit."""

from __future__ import annotations

from math import hypot, inf, sqrt

from ..bend.ray_pullback import Sample
from ..collision.solids import Hit
from .curve import ALLOWED_ANGLE, ALLOWED_GAP, OVERSHOOT, Curve


def march(curve: Curve, begin: float = 0.0, end: float = inf) -> Hit | None:
    """The first hit after the distance `begin`. The search may stop at the distance `end`.

    Along the ray r has one minimum at most, and no ground hides any other from the hand. So the ray
    never comes back once it sinks below the scene or leaves its radius. Where the ground curves up,
    the shown height g is concave along the ray, and no tangent of g ever underestimates it.
    """
    bowl, sample, cast, radius = curve.bowl, curve.sample, curve.cast, curve.radius
    off_ray, bottom = curve.off_ray, curve.world.low[2] - OVERSHOOT
    top = bowl.squeezed(curve.highest - bowl.origin[2])
    lid, fold = top + min(5.0, 0.5 * (bowl.cap - top)), bowl.tightest
    longest = min(0.5 * fold, radius + 1.0, curve.longest)
    gap, angle = curve.leeway * ALLOWED_GAP, curve.leeway * ALLOWED_ANGLE
    step, ended = 0.0, -1.0

    a: Sample | None = curve.skip(sample(begin))
    while a is not None:
        ax, ay, az, t, shown, climb, r = a
        if shown >= top and (climb >= 0.0 or shown > lid):
            ahead = _over_crests(curve, a, top, lid) if bowl.profile.convex_from else None
            a = ahead or _descend(curve, a, top, lid)
            continue
        if (az < bottom and climb <= 0.0) or t > end:
            return None
        if t != ended:  # a guess, since there is no last chord to go by
            step = sqrt(fold * (10.0 * gap + 4.0 * angle * t))
        step = longest if step > longest else step  # noqa: FURB136 (calls are slow)
        if climb * step > lid - shown:
            step = (lid - shown) / climb
        while True:
            bx, by, bz, ended, _, b_climb, _ = b = sample(t + step)
            error = off_ray(0.5 * (ax + bx), 0.5 * (ay + by), 0.5 * (az + bz)) + 1e-12
            allowed = gap + angle * (t + 0.5 * step)
            if error <= allowed:
                break
            step *= 0.9 * sqrt(allowed / error)  # a chord's error goes with its length squared
        slack = (allowed + angle * step) / error  # the next chord is allowed more
        step *= 0.9 * sqrt(slack) if slack < 8.0 else 2.5
        hit = cast(a, b) if b_climb <= climb + 1e-9 else curve.cast_over_crest(a, b)
        if hit and (hit := curve.settle(a, b, hit)):
            return hit
        a = curve.skip(b)
        if a[6] > radius and a[6] > r:
            return None
    return None


def _over_crests(curve: Curve, above: Sample, top: float, lid: float) -> Sample | None:
    """A later sample with no ground before it, or None if the ground ahead only curves up."""
    bowl, (_, _, _, t, shown, climb, _) = curve.bowl, above
    outward, up, _, _ = bowl.profile.at_one(bowl.profile.convex_from)
    (x, y, z), (dx, dy, dz) = curve.start, curve.aim
    x, y, z = x + t * dx - bowl.origin[0], y + t * dy - bowl.origin[1], z + t * dz - bowl.origin[2]
    if bowl.axis:
        east, north = bowl.axis
        x, y, dx, dy = x * east + y * north, 0.0, dx * east + dy * north, 0.0
    is_higher = z > up + lid and dz >= 0.0
    is_farther = hypot(x, y) > outward and x * dx + y * dy >= 0.0
    if is_higher or is_farther or t > curve.radius * bowl.profile.stretch + hypot(*curve.start):
        return None
    # No ground is inside the ball that lies on it under the sample, with the fold height's radius.
    radius = min(bowl.fold_height, 10.0 * bowl.reach)
    room, under = radius - top, max(radius - shown, 0.0)
    step = under * climb + sqrt(max(room * room - under * under * (1.0 - climb * climb), 0.0))
    return curve.sample(t + step)


def _descend(curve: Curve, above: Sample, top: float, lid: float) -> Sample | None:
    """Where the ray comes down again to between `top` and `lid`, by Newton's method."""
    bowl, sample, here = curve.bowl, curve.sample, above
    if above[5] > -1e-3:
        # No point of the bent world is farther along the ray than this.
        beyond = curve.radius * bowl.profile.stretch + abs(top)
        here = sample(above[3] + beyond + hypot(*curve.start) + hypot(*bowl.origin))
        if here[5] > -1e-9:
            return None
    target = (top + 3.0 * lid) / 4.0
    for _ in range(60):
        _, _, _, t, shown, climb, _ = here
        if top <= shown <= lid:
            break
        nearer = sample(t + (target - shown) / climb)
        if nearer[5] < 0.0:
            here = nearer
        else:  # past the summit, so the ray never gets that high
            target = (top + min(above[4], target)) / 2.0
    return here
