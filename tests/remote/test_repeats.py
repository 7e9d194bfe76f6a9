"""A candidate that is said once on each of two machines."""

import pytest

from remote.machines import settle
from sayonce.curate import candidates
from sayonce.store import memories


def says(machine, at):
    machine.claude(machine.root).types("don't use default exports", at=at)
    machine.sync()
    batch = candidates.waiting(machine.context, 100)
    candidates.keep(machine.context, batch, candidates.score(batch, None))


@pytest.mark.parametrize(("later", "state"), [(3600, "active"), (0, "candidate")])
@pytest.mark.parametrize("offline", [False, True])
def test_a_repeat_on_another_machine_counts_but_a_fork_does_not(peer, later, state, offline):
    desk, laptop = peer("desk"), peer("laptop")
    at = desk.clock() - 7200
    says(desk, at)
    if not offline:
        settle(desk, laptop)
    says(laptop, at + later)
    settle(desk, laptop)
    for machine in (desk, laptop):
        assert [each.state for each in memories.everywhere(machine.context.ledger)] == [state]
