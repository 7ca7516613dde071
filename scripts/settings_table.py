"""Write docs/settings.md from the declarations: python scripts/settings_table.py"""

from pathlib import Path

from tsunami.locomotion.settings import AnySetting
from tsunami.locomotion.techniques import TECHNIQUES, all_settings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
HEAD = """\
# Settings

Settings belong to the scene and are saved with the file, under the format version in
`scene.tsunami.version` (1). A script sets them by key, always in metres, degrees and seconds:
`scene.tsunami.reach = 150`. A change takes effect at once, in VR too.

`scripts/settings_table.py` writes this page.

| Setting | Key | Default | Allowed | Used by | Meaning |
|---|---|---|---|---|---|
"""


def row(setting: AnySetting) -> str:
    allowed = ", ".join(setting.choices) or f"{setting.low:g} to {setting.high:g}"
    allowed = "on, off" if isinstance(setting.default, bool) else allowed
    default = setting.shown(setting.default)
    users = [name for name, kind in TECHNIQUES.items() if setting in kind.settings]
    used = ", ".join(users) if 0 < len(users) < len(TECHNIQUES) else "all"
    cells = (setting.label, f"`{setting.key}`", default, allowed, used, setting.tooltip)
    return f"| {' | '.join(map(str, cells))} |\n"


def page() -> str:
    return HEAD + "".join(map(row, all_settings().values()))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
