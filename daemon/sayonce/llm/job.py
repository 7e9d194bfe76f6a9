"""Have the optional LLM judge what waits in the inbox. If it fails, the inbox stays as it was."""

import asyncio
from weakref import WeakKeyDictionary

from sayonce.context import DAY, Context
from sayonce.engine import Engine
from sayonce.llm import endpoint, questions
from sayonce.llm.endpoint import EndpointError, NonsenseError

# Not the job's name, under which a fault is cleared whenever the job returns.
FAULT = "llm"
_BACK_OFF = 900

_turns: WeakKeyDictionary[Engine, asyncio.Lock] = WeakKeyDictionary()


async def judge(engine: Engine, now: bool) -> float | None:
    context = engine.context
    if not context.settings.llm.url:
        engine.faults.pop(FAULT, None)
        return None
    async with _turns.setdefault(engine, asyncio.Lock()):
        failed = float(await engine.read(context.ledger.get, "llm_failed", "0"))
        if not now and 0 <= (since := context.clock() - failed) < _BACK_OFF:
            return _BACK_OFF - since
        while context.settings.llm.url and (
            question := await engine.read(questions.next_question, context)
        ):
            engine.check_running()
            if not await engine.write(_spend, context):
                return DAY - context.clock() % DAY
            try:
                await _ask(engine, question)
            except (EndpointError, NonsenseError) as error:
                engine.faults[FAULT] = f"The LLM was passed over, as {error}. Check [llm]."
                await engine.write(context.ledger.set, "llm_failed", context.clock())
                return _BACK_OFF
            engine.faults.pop(FAULT, None)
    return None


async def _ask(engine: Engine, question: questions.Question) -> None:
    context = engine.context
    try:
        answer = await endpoint.ask(context.settings.llm, question.instructions, question.material)
        questions.check(question, answer)
    except NonsenseError:  # asking again would give the same
        await engine.write(questions.settle, context, question, None)
        raise
    await engine.write(questions.settle, context, question, answer)
    engine.nudge.set()


def _spend(context: Context) -> bool:
    """Count a request before it is sent, so that failures and restarts use up the budget too."""
    today = str(int(context.clock() // DAY))
    day, _, used = context.ledger.get("llm_spent").partition(" ")
    spent = int(used) if day == today else 0
    if spent >= context.settings.llm.daily_requests:
        return False
    context.ledger.set("llm_spent", f"{today} {spent + 1}")
    return True
