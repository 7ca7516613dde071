"""How far a study has come, in a few lines."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from .logs import Participant, free_slot, participants
from .plan import Ground, lay_out, order_of, participants_for_balance
from .protocol import Protocol
from .sitting import changes
from .trials import gaps


def status(study: Path, protocol: Protocol, grounds: Mapping[str, Ground]) -> list[str]:
    needed, people = (
        participants_for_balance(protocol, lay_out(protocol, grounds)),
        participants(study),
    )
    changed = changes(
        people, protocol.digest, {name: each.digest for name, each in grounds.items()}
    )
    return [
        "The protocol and its scenes are in order.",
        f"Balance needs a multiple of {needed} participants.",
        *(f"Since the last participant, {each} has changed." for each in changed),
        *(f"{each.id}: {_state(each)}" for each in people),
        f"The next one gets the order {', '.join(order_of(protocol, free_slot(people)))}.",
    ]


def _state(person: Participant) -> str:
    if person.dropped_out or person.pilot:
        return "dropped out" if person.dropped_out else "pilot"
    missing = gaps(person)
    return f"{len(missing)} things missing. {missing[0]}" if missing else "complete"
