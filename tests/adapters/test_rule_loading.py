import pytest
import yaml

from adapters.replay import save
from sayonce_adapters import jsonc
from sayonce_adapters.aider import Aider
from sayonce_adapters.cline import Cline, Roo
from sayonce_adapters.continue_dev import Continue
from sayonce_adapters.copilot import CopilotCli, CopilotVsCode
from sayonce_adapters.host import Host
from sayonce_adapters.junie import Junie
from sayonce_adapters.kiro import Kiro
from sayonce_adapters.opencode import OpenCode
from sayonce_adapters.windsurf import Windsurf
from sayonce_adapters.zed import Zed


@pytest.fixture
def root(tmp_path):
    return tmp_path / "bakery"


def loaded(adapter, root):
    """Each file that surely loads, with its globs."""
    files = {}
    for rule in adapter.rule_files(root):
        hidden = any(path.is_file() or any(path.glob("*")) for path in rule.hidden_by)
        for path in rule.folder.glob(rule.pattern) if rule.certain and not hidden else ():
            if path.is_file():
                text = path.read_text()
                head = text.split("---\n")[1] if text.startswith("---") else ""
                lines = (line.partition(": ") for line in head.splitlines())
                values = {
                    key: yaml.load(value, yaml.BaseLoader) if value[0] in '["' else value
                    for key, _, value in lines
                }
                files[path] = rule.globs(values)
    return files


@pytest.mark.parametrize("tool", [Continue, CopilotCli, CopilotVsCode, Kiro, Windsurf])
def test_an_own_file_loads_always_or_for_its_globs(host, root, tool):
    target = tool(host).targets(root)[0]
    save(target.path, target.front_matter + "Text")
    assert loaded(tool(host), root) == {target.path: ()}
    globs = ("**/*.{ts,tsx}", "api/**")
    save(target.path, target.scoped(globs) + "Text")
    assert loaded(tool(host), root) == {target.path: globs}


@pytest.mark.parametrize(
    ("tool", "winner", "loser"),
    [
        (Zed, ".cursorrules", "AGENTS.md"),
        (Zed, ".clinerules", "CLAUDE.md"),
        (Zed, "AGENTS.md", ".clinerules/a.md"),
        (Junie, "AGENTS.md", ".junie/guidelines.md"),
        (Continue, "AGENTS.md", "CLAUDE.md"),
        (OpenCode, "AGENTS.md", "CLAUDE.md"),
        (Roo, ".roo/rules/a.md", ".roorules"),
        (Roo, ".roorules", ".clinerules"),
        (CopilotCli, "GEMINI.md", ".claude/CLAUDE.md"),
    ],
)
def test_only_one_of_two_loads(host, root, tool, winner, loser):
    save(root / winner, "Text")
    save(root / loser, "Text")
    assert list(loaded(tool(host), root)) == [root / winner]


def test_a_user_s_cline_rule_replaces_the_project_s_of_that_name(host, home, root):
    for path in (home / ".cline/rules/a.md", root / ".clinerules/a.md", root / ".clinerules/b.txt"):
        save(path, "Text")
    assert list(loaded(Cline(host), root)) == [root / ".clinerules/b.txt"]
    assert Cline(host).targets(None)[0].path.name != Cline(host).targets(root)[0].path.name


def test_cline_gets_another_folder_when_clinerules_is_a_file(host, root):
    file, own = save(root / ".clinerules", "Text"), save(root / ".cline/rules/sayonce.md", "Text")
    assert Cline(host).targets(root)[0].path == own
    assert list(loaded(Cline(host), root)) == [file, own]


def test_we_never_put_the_first_file_in_roo_s_user_folder(host, home):
    assert not Roo(host).targets(None)
    save(home / ".roo/rules/mine.md", "Text")
    assert Roo(host).targets(None)[0].own


@pytest.mark.parametrize(
    ("tool", "name", "settings"),
    [
        (
            OpenCode,
            ".config/opencode/opencode.jsonc",
            '{"instructions": [".opencode/*.md",], //\n}',
        ),
        (Aider, ".aider.conf.yml", "read: .aider.sayonce.md"),
    ],
)
def test_an_own_file_loads_once_the_settings_list_it(host, home, root, tool, name, settings):
    own = save(next(target.path for target in tool(host).targets(root) if target.own), "Text")
    save(home / name, "{[broken")
    assert not loaded(tool(host), root)
    save(home / name, settings)
    assert list(loaded(tool(host), root)) == [own]


def test_a_repository_cannot_name_files_outside_itself(host, home, root):
    outside = save(home / "diary.md", "Text")
    save(root / ".aider.conf.yml", f"read: [../home/diary.md, ~/diary.md, {outside}, main.py]")
    assert Aider(host).rule_files(root) == Aider(host).rule_files(None) == []


@pytest.mark.parametrize(
    ("platform", "folder"),
    [("darwin", "Library/Application Support"), ("win32", "AppData/Roaming"), ("linux", ".config")],
)
def test_editor_folders_follow_the_platform(home, platform, folder):
    sources = CopilotVsCode(Host(home, {}, platform)).sources(None)
    assert sources[0].folder == home / folder / "Code/User/workspaceStorage"


def test_comments_and_last_commas_go_but_strings_stay():
    text = '{"a": "http://b/*,]\\"", /* c\n */ "d": [1, // e\n],}'
    assert jsonc.loads(text) == {"a": 'http://b/*,]"', "d": [1]}
    with pytest.raises(ValueError, match="line 3"):
        jsonc.loads("/*\n*/\n{oops}")
