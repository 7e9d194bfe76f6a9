"""A typed turn in its session, and how a statement in it becomes a memory."""

from typing import NamedTuple

from sayonce.context import Context
from sayonce.curate.language.statement import Exchange, Statement
from sayonce.curate.learning import Claim, learn
from sayonce.store.memories import Evidence, Memory
from sayonce.store.sessions import StoredSession, StoredTurn


class Said(NamedTuple):
    session: StoredSession
    turn: StoredTurn

    @property
    def exchange(self) -> Exchange:
        return Exchange(self.turn.time, scripted=self.turn.scripted)


def learn_statement(context: Context, said: Said, statement: Statement) -> Memory | None:
    session, turn = said
    # Words that may be someone else's never leave their project.
    is_global = statement.is_global and not turn.borrowed
    if session.project is None and not is_global:
        return None
    adapter = context.adapter(session.tool)
    evidence = Evidence(
        statement.quote, session.tool, session.name, turn.time, turn=turn.id, scripted=turn.scripted
    )
    claim = Claim(
        text=statement.text,
        project=None if is_global else session.project,
        origin="typed",
        evidence=evidence,
        how=f"typed in {adapter.title if adapter else session.tool}",
        sure=statement.sure and not turn.borrowed,
        kind=statement.kind,
        score=statement.score,
        expires=statement.expires,
    )
    return learn(context, claim)
