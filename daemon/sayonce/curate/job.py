from sayonce.engine import Engine


async def consider(engine: Engine, now: bool) -> float | None:
    return None
