"""Blender's rules for GLSL that is also compiled as Metal's C++. No Mac is at hand to try it."""

import ast
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.venv

DISPLAY = Path(__file__).resolve().parents[2] / "display"
VECTOR = r"[biu]?vec[234]"
RESERVED = (
    "auto|class|constant|delete|device|fragment|friend|half|kernel|namespace|new|operator|private"
    "|public|sampler|static|template|texture|this|thread|threadgroup|typename|union|using|vertex"
)
RULES = {
    "a matrix made from another": r"\bmat\d(x\d)?\((?:[^,()]|\([^()]*\))*\)",
    "an array constructor": r"\b\w+\s*\[\w*\]\s*\(",
    "a global constant": r"(?m)^const\b",
    "a quote": "[\"']",
    "a small type": r"\bu?(char|short|half)[234]?\b",
    "a name that C++ reserves": rf"\b(float|int|bool|{VECTOR}|mat\d)\s+({RESERVED})\b",
    "a swizzle that Metal lacks": r"\.[stpq]{1,4}\b",
    "a parameter that is const and out": r"\bconst\s+(in)?out\b",
}
OPERAND = r"(?:[\w.]|\[[^\]]*\]|\((?:[^()]|\([^()]*\))*\))+"


def sources():
    """Each .glsl file, and each shader that is a string in Python."""
    for path in sorted(DISPLAY.rglob("*.glsl")):
        yield path.name, path.read_text("utf-8")
    for path in sorted(DISPLAY.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and "void main" in str(node.value):
                yield f"{path.name}:{node.lineno}", node.value


def faults(
    text, shared="vec2 uv; vec3 flat_point, bent_point, normal, colour, polish, patch_face;"
):
    code = re.sub(r"(?s)/\*.*?\*/", "", text)
    found = [rule for rule, pattern in RULES.items() if re.search(pattern, code)]
    vectors = set()
    for names in re.findall(rf"\b{VECTOR}\s+([^;{{]*)", shared + code):
        vectors |= set(re.findall(r"(?:^|,)\s*(\w+)\s*(?=[=,()]|$)", re.sub(r"\(.*?\)", "", names)))
    vectors |= set(re.findall(rf"\b{VECTOR}\s+(\w+)", code))
    vectors -= set(re.findall(r"\b(?:float|int|bool)\s+(\w+)", code))

    def is_vector(operand):
        name = re.sub(r"\(.*\)$", "", operand)
        return name in vectors or re.search(rf"^{VECTOR}$|\.([xyzw]{{2,4}}|[rgba]{{2,4}})$", name)

    sides = re.findall(rf"({OPERAND}) [=!]= -?({OPERAND})", code)
    if any(is_vector(side) for pair in sides for side in pair):
        found.append("vectors compared by an operator")
    return found


@pytest.mark.parametrize(("name", "text"), list(sources()), ids=[name for name, _ in sources()])
def test_each_shader_keeps_the_rules(name, text):
    assert faults(text) == [], name


@pytest.mark.parametrize(
    "line",
    [
        "vec3 n = normalize(mat3(scene.view) * v);",
        "vec2 w[2] = vec2[2](a, b);",
        "const float SHADE = 0.2;",
        "bool kept = (ivec2(gl_FragCoord.xy) & 1) == ivec2(0);",
        "bool clipped = options.z == 2.0 && uv != clamp(uv, 0.0, 1.0);",
        "ivec2 kept = pixel & ~1, behind = pixel == kept ? a : b;",
        "if (scene.shape.zw != other) {}",
        "float half = 0.5;",
        "vec3 vertex = a;",
    ],
)
def test_the_rules_catch_what_metal_refuses(line):
    assert faults(line)
