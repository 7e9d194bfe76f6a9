from sayonce.engine import Engine


async def exchange(engine: Engine, now: bool) -> float | None:
    return None
