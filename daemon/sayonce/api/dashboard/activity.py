"""How much was typed and learnt on each of the last days."""

from datetime import date, datetime, time, timedelta

from msgspec import Struct

from sayonce.context import Context


class Day(Struct):
    date: date  # in this machine's time zone
    prompts: dict[str, int]  # by tool
    learnt: int  # memories that date from this day, and are active now


def activity(context: Context, project: int | None, days: int) -> list[Day]:
    """The oldest first, with the empty days too."""
    first = date.fromtimestamp(context.clock()) - timedelta(days - 1)
    since = datetime.combine(first, time.min).timestamp()
    found = {str(day): Day(day, {}, 0) for day in (first + timedelta(n) for n in range(days))}
    # CROSS JOIN keeps this order of the tables, so that old sessions' turns are never read.
    prompts = context.ledger.rows(
        "SELECT date(t.time, 'unixepoch', 'localtime'), s.tool, count(*)"
        " FROM sessions s CROSS JOIN turns t ON t.session = s.id"
        " WHERE s.updated >= ?1 AND (?2 IS NULL OR s.project = ?2)"
        " AND t.time >= ?1 AND t.role = 'human' AND NOT t.copy GROUP BY 1, 2",
        *(since, project),
    )
    for day, tool, count in prompts:
        if day in found:  # a wrong clock may have dated it in the future
            found[day].prompts[tool] = count
    learnt = context.ledger.mapping(
        "SELECT date(created, 'unixepoch', 'localtime'), count(*) FROM memories"
        " WHERE created >= ?1 AND state = 'active'"
        " AND (?2 IS NULL OR project = ?2 OR project IS NULL) GROUP BY 1",
        *(since, project),
    )
    for day, each in found.items():
        each.learnt = learnt.get(day, 0)
    return list(found.values())
