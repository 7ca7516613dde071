"""The objects that move inside a collection instance, each under a name of its own."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .motion import Motion, Motions

Chain = tuple[Any, ...]  # an instancer, the instancers within it, and last the object that is shown


class PartName(str):
    """A name that no object has: "Tram > Door", or "Cube [kit.blend]" for a linked namesake."""

    __slots__ = ("chain", "full_name")
    chain: tuple[str, ...]  # the names of the objects
    full_name: str  # of the first, with its library

    @classmethod
    def of(cls, chain: Chain) -> PartName:
        """The name of the part at the end of a chain of objects."""
        name = cls(" > ".join(obj.name for obj in chain) if chain[1:] else chain[0].name_full)
        name.chain, name.full_name = tuple(obj.name for obj in chain), chain[0].name_full
        return name


def owner_of(name: str) -> str:
    """The object of the scene that shows what has this name."""
    return name.chain[0] if isinstance(name, PartName) else name


def objects_named(layer: Any, names: set[str]) -> list[Any]:
    """The objects of a view layer that have these names, which linked ones may share."""
    if bpy.data.libraries:
        return [obj for obj in layer.objects if obj and obj.name in names]
    return [obj for name in names if (obj := layer.objects.get(name))]


def chain_from(owners: Mapping[str, Any], name: PartName) -> Chain | None:
    """The objects that lead to a part, unless one is gone. `owners` go by their full names."""
    if name.full_name not in owners:
        return None
    chain = [owners[name.full_name]]
    for link in name.chain[1:]:
        collection = chain[-1].instance_collection
        if not (collection and (member := collection.all_objects.get(link))):
            return None
        chain.append(member)
    return tuple(chain)


def offset_of(instancer: Any) -> tuple[float, ...]:
    """How far an instancer shifts its collection."""
    collection = instancer.instance_collection
    return tuple(-collection.instance_offset) if collection else (0, 0, 0)


def _placed(chain: Sequence[Any]) -> Matrix:
    """Where the last object of a chain is shown."""
    matrix = chain[-1].matrix_world
    for instancer in chain[-2::-1]:
        matrix = instancer.matrix_world @ Matrix.Translation(offset_of(instancer)) @ matrix
    return matrix


class Parts:
    """Tells which part of its instancer a copy is. It serves for one pass over the instances."""

    def __init__(self, motions: Motions, depsgraph: Any) -> None:
        self._motions, self._depsgraph = motions, depsgraph
        self._within: dict[Any, dict[Any, list[Chain]]] = {}
        self._taken: set[tuple[Chain, int]] = set()

    def name_of(self, obj: Any) -> str:
        """The name for all that an object shows but its moving parts."""
        shared = obj.library and self._uses[obj.name] > 1
        return PartName.of((obj,)) if shared else str(obj.name)

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(self._depsgraph.view_layer.objects.keys())

    def may_move(self, obj: Any, instancer: Any) -> bool:
        """Whether any copy of an object moves within an instancer."""
        if instancer is None:
            return False
        if instancer.instance_type in {"VERTS", "FACES"}:
            return obj.parent == instancer and self._motions.moves_against(obj, instancer)
        chains = self._chains(instancer).get(obj, ())
        return any(self._motions.of(link) for chain in chains for link in chain)

    def has_several(self, obj: Any, instancer: Any) -> bool:
        """Whether an instancer's copies of an object may be different parts."""
        return len(self._chains(instancer).get(obj, ())) > 1

    def identify(self, instance: Any) -> tuple[str, Motion]:
        """The name and the motion of a copy that `may_move`."""
        obj, instancer = instance.object.original, instance.parent.original
        if instancer.instance_type != "COLLECTION":  # no one matrix places all those copies
            return PartName.of((instancer, obj)), Motion.DEFORMING
        chains = [(instancer, *chain) for chain in self._chains(instancer)[obj]]
        chain = self._nearest(chains, instance) if len(chains) > 1 else chains[0]
        if not any(self._motions.of(link) for link in chain[1:]):
            return self.name_of(instancer), self._motions.of(instancer)
        return PartName.of(chain), max(Motion.RIGID, self._motions.of(obj))

    def _nearest(self, chains: list[Chain], instance: Any) -> Chain:
        """Blender does not say through which inner instancers a copy came, but where it is."""
        mesh = instance.object.data.as_pointer()

        def misfit(chain: Chain) -> tuple[float, bool]:
            matrix = _placed([link.evaluated_get(self._depsgraph) for link in chain])
            gap = float(np.abs(np.array(matrix - instance.matrix_world)).max())
            return gap, (chain, mesh) in self._taken

        chain = min(chains, key=misfit)
        self._taken.add((chain, mesh))
        return chain

    def _chains(self, instancer: Any) -> dict[Any, list[Chain]]:
        """For each object in its collection, at any depth, the ways that lead there from it."""
        collection = instancer.instance_type == "COLLECTION" and instancer.instance_collection
        if not collection:
            return {}
        if collection not in self._within:
            found = self._within[collection] = defaultdict(list)
            for member in collection.all_objects[:]:
                found[member].append((member,))
                for obj, chains in list(self._chains(member).items()):
                    found[obj] += [(member, *chain) for chain in chains]
        return self._within[collection]
