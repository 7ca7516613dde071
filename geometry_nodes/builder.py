"""Writes a node tree from Python in which maths reads like its formula: `k * r**2`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy

from .layout import arrange

Operand: TypeAlias = "Value | float | tuple[float, float, float]"


@dataclass(frozen=True)
class Value:
    """An output socket. Arithmetic on it adds Math nodes, or Vector Math nodes for vectors."""

    graph: Graph
    socket: bpy.types.NodeSocket

    def named(self, label: str) -> Value:
        """Label the node, and every wire that takes this value into another frame."""
        self.socket.node.label = label
        return self

    def math(self, operation: str, *others: Operand) -> Value:
        """Any operation of the Math or Vector Math node, with this as its first operand."""
        return self.graph.math(operation, self, *others)

    def min(self, other: Operand) -> Value:
        return self.math("MINIMUM", other)

    def max(self, other: Operand) -> Value:
        return self.math("MAXIMUM", other)

    def xyz(self) -> list[Value]:
        return self.graph.outputs("ShaderNodeSeparateXYZ", self)

    def __add__(self, other: Operand) -> Value:
        return self.math("ADD", other)

    def __sub__(self, other: Operand) -> Value:
        return self.math("SUBTRACT", other)

    def __rsub__(self, other: Operand) -> Value:
        return self.graph.math("SUBTRACT", other, self)

    def __mul__(self, other: Operand) -> Value:
        return self.math("MULTIPLY", other)

    def __truediv__(self, other: Operand) -> Value:
        """Blender's division: x / 0 is 0."""
        return self.math("DIVIDE", other)

    def __rtruediv__(self, other: Operand) -> Value:
        return self.graph.math("DIVIDE", other, self)

    def __pow__(self, other: Operand) -> Value:
        return self.math("POWER", other)

    def __abs__(self) -> Value:
        return self.math("ABSOLUTE")

    __radd__ = __add__
    __rmul__ = __mul__


class Graph:
    """A new geometry node group: declare inputs, add nodes within frames, then `finish`."""

    def __init__(self, name: str, description: str = "") -> None:
        self.tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
        self.tree.description = description
        self.tree.is_modifier = True
        self._frame: bpy.types.Node | None = None
        self._ports: dict[tuple[Any, Any], bpy.types.Node] = {}
        self._inputs = self.tree.nodes.new("NodeGroupInput")

    def input(self, name: str, kind: str, description: str, **settings: object) -> Value:
        """A group input of socket type `NodeSocket<kind>`."""
        item = self.tree.interface.new_socket(
            name, description=description, socket_type=f"NodeSocket{kind}"
        )
        for key, setting in settings.items():
            setattr(item, key, setting)
        return Value(self, self._inputs.outputs[name])

    @contextmanager
    def frame(self, label: str) -> Iterator[None]:
        """Nodes added within go in one labelled frame. Frames do not nest."""
        self._frame = self.tree.nodes.new("NodeFrame")
        self._frame.label = label
        try:
            yield
        finally:
            self._frame = None

    def outputs(
        self,
        kind: str,
        *inputs: object,
        by_name: Mapping[str, object] | None = None,
        **props: object,
    ) -> list[Value]:
        """Add a node and return its outputs. An input is a Value, a constant, or None to skip."""
        node = self._new(kind)
        for key, setting in props.items():
            setattr(node, key, setting)
        sockets = [socket for socket in node.inputs if socket.enabled]
        pairs = list(zip(sockets, inputs, strict=False))
        pairs += [(node.inputs[name], given) for name, given in (by_name or {}).items()]
        for socket, given in pairs:
            if isinstance(given, Value):
                self.tree.links.new(self._port(given), socket)
            elif isinstance(given, int | float) and socket.type == "VECTOR":
                socket.default_value = (given,) * 3
            elif given is not None:
                socket.default_value = given
        return [Value(self, socket) for socket in node.outputs if socket.enabled]

    def node(
        self,
        kind: str,
        *inputs: object,
        by_name: Mapping[str, object] | None = None,
        **props: object,
    ) -> Value:
        """Like `outputs`, for the first output alone."""
        return self.outputs(kind, *inputs, by_name=by_name, **props)[0]

    def math(self, operation: str, *operands: Operand) -> Value:
        on_vectors = any(
            isinstance(each, tuple) or (isinstance(each, Value) and each.socket.type == "VECTOR")
            for each in operands
        )
        kind = "ShaderNodeVectorMath" if on_vectors else "ShaderNodeMath"
        return self.node(kind, *operands, operation=operation)

    def vector(self, x: Operand, y: Operand, z: Operand) -> Value:
        return self.node("ShaderNodeCombineXYZ", x, y, z)

    def switch(self, condition: Value, if_false: Value, if_true: Value) -> Value:
        """With a single-value condition, the branch not taken costs nothing."""
        kind = {"VALUE": "FLOAT"}.get(if_true.socket.type, if_true.socket.type)
        return self.node("GeometryNodeSwitch", condition, if_false, if_true, input_type=kind)

    def finish(self, geometry: Value, *, tidy: bool = True) -> bpy.types.GeometryNodeTree:
        """Add the output, lay the nodes out if `tidy`, and return the group."""
        self.tree.interface.new_socket(
            "Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry"
        )
        self.tree.links.new(geometry.socket, self._new("NodeGroupOutput").inputs[0])
        self.tree.nodes.remove(self._inputs)
        if tidy:
            arrange(self.tree)
        return self.tree

    def _new(self, kind: str) -> bpy.types.Node:
        node = self.tree.nodes.new(kind)
        node.parent, node.select = self._frame, False
        return node

    def _port(self, value: Value) -> bpy.types.NodeSocket:
        """Where `value` is read in this frame, so that each value crosses into a frame once."""
        source = value.socket
        if source.node == self._inputs:
            key = (self._frame, None)
            if key not in self._ports:
                self._ports[key] = self._new("NodeGroupInput")
            return self._ports[key].outputs[source.name]
        if source.node.parent == self._frame:
            return source
        key = (self._frame, source)
        if key not in self._ports:
            reroute = self._new("NodeReroute")
            reroute.label = source.node.label or source.name
            self.tree.links.new(source, reroute.inputs[0])
            self._ports[key] = reroute
        return self._ports[key].outputs[0]
