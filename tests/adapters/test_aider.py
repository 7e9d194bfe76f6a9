from hypothesis import given

from adapters.replay import CUTS, Reading, claimed_by, found, in_pieces, save
from sayonce_adapters.aider import Aider

# A bar stands for the two spaces that end Aider's own lines.
HISTORY = """
# aider chat started at 2026-03-01 10:00:00

> aider --model any|

#### Weigh in grams.|
#### Never in cups.|

Changing it.

#### Step one
> A quotation

```
#### Not typed|
```

> Applied edit to scale.py|
> Run shell command? (Y)es/(N)o [Yes]: n|

#### /ask why crème?|

####  why crème?|

Because
```python
cut_short(


#### /run make bake|

#### # Fix any errors below, if possible.|
#### scale.py:1|

#### /undo|

# aider chat started at 2026-03-01 10:00:00

> aider --message=Bake
it|

#### Bake|
#### it|
""".replace("|\n", "  \n")


def test_typed_lines_are_told_from_headings_echoes_and_commands(host, tmp_path):
    path = save(tmp_path / ".aider.chat.history.md", HISTORY)
    reading = Reading(Aider(host), *found(Aider(host), tmp_path))
    assert [item for item in reading.story if item[0] != "assistant"] == [
        ("human", "Weigh in grams.\nNever in cups."),
        ("edit", "scale.py"),
        ("rejected", "Run shell command"),
        ("human", "why crème?"),
        ("command", "make bake"),
        ("human", "Bake\nit"),
    ]
    kinds = [(turn.role, turn.scripted) for turn in reading.turns.values() if turn.role != "tool"]
    assert kinds == [("human", False), ("assistant", False)] * 2 + [("human", True)]
    assert [session["folder"] for session in reading.sessions.values()] == [str(tmp_path)] * 2
    assert claimed_by(host, path) == ["aider"]


def test_a_history_without_trailing_spaces_is_read_by_its_order(host, tmp_path):
    path = save(tmp_path / "copy.md", HISTORY.replace("  \n", "\n"))
    typed = Reading(Aider(host), path).typed
    assert typed == ["Weigh in grams.\nNever in cups.", "why crème?", "Bake\nit"]


@given(cuts=CUTS)
def test_pieces_equal_the_whole(host, tmp_path, cuts):
    path = tmp_path / ".aider.chat.history.md"
    pieces, whole = in_pieces(Aider(host), path, HISTORY, cuts), Reading(Aider(host), path)
    assert (pieces.turns, pieces.sessions) == (whole.turns, whole.sessions)
