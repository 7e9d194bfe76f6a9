from sayonce.engine import Engine


async def judge(engine: Engine, now: bool) -> float | None:
    return None
