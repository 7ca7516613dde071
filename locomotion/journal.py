"""An append-only file of JSON lines, written by a thread so that no frame waits for the disk."""

from __future__ import annotations

import json
import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .errors import TsunamiError

RETRY, SYNC_EVERY = 0.5, 1.0  # seconds
LONGEST_LINE = 4_000_000  # bytes


class Journal:
    """A new file: an existing one is never opened. While `error` is set, lines wait in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.error = ""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            raise TsunamiError(f"Cannot create {path}: {error.strerror}") from error
        self._lines: deque[bytes] = deque()
        self._wake, self._closing = threading.Event(), False
        self._thread = threading.Thread(target=self._work, name="Tsunami journal", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        """How many lines the system does not have yet."""
        return len(self._lines)

    def write(self, entry: object) -> None:
        self._lines.append(json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        self._wake.set()

    def close(self) -> None:
        """Write what is left. If that fails, the journal stays open and goes on trying."""
        while self._lines and not self.error:
            time.sleep(0.002)
        if self._lines:
            raise TsunamiError(f"{self.error} {self.waiting} entries are waiting to be written.")
        self._closing = True
        self._wake.set()
        self._thread.join()

    def _work(self) -> None:
        synced = time.monotonic()
        with self._file:
            while self._lines or not self._closing:
                self._wake.wait(RETRY)
                self._wake.clear()
                try:
                    self._drain()
                    if self._closing or time.monotonic() - synced > SYNC_EVERY:
                        os.fsync(self._file.fileno())
                        synced = time.monotonic()
                    self.error = ""
                except OSError as error:
                    self.error = f"Cannot write {self.path}: {error.strerror}."

    def _drain(self) -> None:
        while self._lines:
            # A full disk takes part of a line. The rest follows once there is room.
            if rest := self._lines[0][self._file.write(self._lines[0]) :]:
                self._lines[0] = rest
            else:
                self._lines.popleft()


def read_journal(path: Path) -> Iterator[tuple[int, Any]]:
    """Each entry with its line number. A last line that a crash cut short is left out."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
                try:
                    if line.strip():
                        yield number, json.loads(line)
                except (ValueError, RecursionError) as error:
                    if line.endswith("\n") or file.read(1):
                        raise TsunamiError(f"Line {number} of {path} is damaged: {error}") from None
    except (OSError, UnicodeError) as error:
        raise TsunamiError(f"Cannot read {path}: {error}") from error
