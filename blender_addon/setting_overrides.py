"""Interface settings that we change for a while, and put back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..display.preferences import not_to_be_saved


class SettingOverrides:
    """Our values for some properties of one owner, and the user's values to put back.

    The owner is looked up each time, since Blender may free it.
    """

    def __init__(self, owner: Callable[[], Any]) -> None:
        self._owner = owner
        self.theirs: dict[str, Any] = {}
        self.ours: dict[str, Any] = {}

    @not_to_be_saved()
    def set(self, **values: Any) -> None:
        owner = self._owner()
        for key, value in values.items():
            self.theirs.setdefault(key, _read(owner, key))
            if _read(owner, key) != value:
                setattr(owner, key, value)
            self.ours[key] = _read(owner, key)

    def changed(self, *keys: str) -> bool:
        """Whether someone else has set any of these since we did. Theirs is then the new value."""
        owner = self._owner()
        found = {key: value for key in keys if (value := _read(owner, key)) != self.ours[key]}
        self.theirs.update(found)
        return bool(found)

    def adopt(self, *keys: str) -> None:
        """Count the present values as theirs."""
        self.theirs.update({key: _read(self._owner(), key) for key in keys})

    @not_to_be_saved()
    def give_back(self) -> None:
        """Restore their values, except where they have set a new one meanwhile."""
        if owner := self._owner():
            self.changed(*self.ours)
            for key, value in self.theirs.items():
                setattr(owner, key, value)

    def take_again(self) -> None:
        if self._owner():
            self.set(**self.ours)


def _read(owner: Any, key: str) -> Any:
    value = getattr(owner, key)
    return value if isinstance(value, bool | int | float | str) else tuple(value)
