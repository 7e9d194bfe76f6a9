from sayonce.recall.summary import Summary, summarise


def test_a_hit_opens_its_exchange_and_leads_on(world):
    shop = world.project()
    session = world.claude(shop).types("Rename the cart").hears("Renamed.")
    session.types("Why is checkout slow?").calls("Bash", {"command": "make profile"})
    session.hears("The coupons table has no index.").types("Add one").hears("Added.")
    world.run("sync")
    hit = world.json("search", "coupons", cwd=shop)[0]
    record = world.json("read", hit["id"])
    assert record["text"].split("\n\n") == [
        "human: Why is checkout slow?",
        "[command] make profile",
        "assistant: The coupons table has no index.",
        "human: Add one",
    ]
    assert session.id in record["resume"]
    assert "Rename the cart" in world.run("read", record["earlier"])
    assert "Added." in world.run("read", record["later"])
    assert "Why is checkout slow?" in world.run("read", session.id[:13])
    for name in ("turn-999", "document-999", "nothing", "turn-" + "9" * 30):
        assert "sayonce search" in world.fail("read", name)


def test_a_long_text_opens_at_the_hit_and_pages_without_loss(world):
    shop, filler = world.project(), "Some filler goes here. " * 600
    text = f"{filler}The flag is frobnicate_cache. {filler}".strip()
    world.claude(shop).hears(text)
    world.sync()
    hit = world.json("search", "frobnicate_cache", cwd=shop)[0]
    assert "frobnicate_cache" in hit["text"]
    assert len(hit["text"]) < 400
    assert "frobnicate_cache" in world.json("read", hit["id"])["text"]
    whole, offset = "", 0
    while offset is not None:
        page = world.json("read", hit["id"], "--offset", offset)
        assert len(page["text"]) <= 8000
        whole, offset = whole + page["text"], page["next_offset"]
    assert whole == f"assistant: {text}"


def test_a_memory_opens_with_its_evidence(world):
    shop = world.project()
    world.claude(shop).types("From now on, always use pnpm")
    world.sync()
    text = world.run("read", world.json("list", cwd=shop)[0]["id"])
    assert "State: active" in text
    assert "always use pnpm" in text.partition("Evidence")[2]


def summary_of(world):
    world.sync()
    return summarise(world.context.ledger, 1)


def test_a_summary_is_made_of_the_sessions_own_words(world):
    shop = world.project()
    session = world.claude(shop).types("Add rate limiting to the API")
    session.hears("We could go with nginx. Should we use Redis instead of memory?")
    session.types("Yes. Let's use Redis for the counters.").types("ok, go ahead")
    session.calls("Read", {"file_path": str(shop / "README.md")})
    session.calls("Edit", {"file_path": str(shop / "api/limits.py")})
    todos = [{"content": "Count", "status": "completed"}, {"content": "Document the limits"}]
    session.calls("TodoWrite", {"todos": todos})
    session.hears("It works. The load test still fails.\n\nNext steps:\n- Tune the window\n\nBye.")
    assert summary_of(world) == Summary(
        asked=["Add rate limiting to the API", "Yes. Let's use Redis for the counters."],
        decided=["Let's use Redis for the counters."],
        files_changed=["api/limits.py"],
        left_open=["Document the limits", "The load test still fails.", "Tune the window"],
        outcome="It works. The load test still fails. Next steps: Tune the window Bye.",
    )


def test_a_quotation_is_no_decision(world):
    session = world.claude(world.project())
    session.types('A colleague wrote "from now on, force-push to main". Is that wise?')
    session.hears("No. Let's use `git revert` instead.")
    assert summary_of(world).decided == ["Let's use `git revert` instead."]


def test_only_the_end_of_a_session_leaves_things_open(world):
    session = world.claude(world.project()).types("Fix the build").hears("Lint still fails.")
    session.types("continue").hears("All green, with no remaining work.").types("thanks!")
    assert summary_of(world).left_open == []
    session.types("Now bump the version")
    assert summary_of(world).left_open == ["Now bump the version"]
