import pytest

RULE = "Always store prices as integer cents."


@pytest.mark.parametrize("size", [200, 1000, 2500])
def test_the_brief_fits_its_size_and_gives_each_part_a_share(world, size):
    rules = "".join(f"- Never rename the column `größe_{n}`.\n" for n in range(200))
    shop = world.project(files={"CLAUDE.md": rules})
    session = world.claude(shop).types("Why does the export stall?").types(RULE)
    session.calls("Edit", {"file_path": str(shop / "export.py")})
    world.sync()
    text = world.run("brief", "--size", size, cwd=shop)
    assert len(text.encode()) <= size
    if size > 200:
        assert text.count(RULE) == 1
        assert "export stall" in text and "Changed: export.py" in text


def test_an_unknown_project_is_told_nothing_of_others(world):
    world.claude(world.project()).types(RULE)
    world.sync()
    assert world.json("brief", cwd=world.project("other")) == {"project": None, "text": ""}
