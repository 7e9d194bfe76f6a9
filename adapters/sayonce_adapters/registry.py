"""Find the installed adapters through the `sayonce.adapters` entry points."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from sayonce_adapters.adapter import Adapter
from sayonce_adapters.declarations import RuleFile, Target
from sayonce_adapters.host import Host
from sayonce_config.errors import describe
from sayonce_config.settings import CustomTool


class PlainRuleFile(Adapter):
    """A tool that the settings describe: it loads one Markdown file in each project."""

    def __init__(self, host: Host, tool: CustomTool) -> None:
        super().__init__(host)
        self.name = self.title = tool.name
        self._file = tool.rule_file

    def signs(self, root: Path | None) -> Sequence[Path]:
        return [self.host.home]  # being named in the settings puts it in use

    def rule_files(self, root: Path | None) -> Sequence[RuleFile]:
        return [RuleFile(root, self._file)] if root else []

    def targets(self, root: Path | None) -> Sequence[Target]:
        return [Target(root / self._file, shared=True)] if root else []


@cache
def _installed() -> tuple[list[type[Adapter]], list[str]]:
    classes, faults = [], []
    for entry in sorted(entry_points(group="sayonce.adapters"), key=lambda entry: entry.name):
        try:
            classes.append(entry.load())
        except Exception as error:  # one broken plug-in must not stop the other tools
            faults.append(f"The adapter `{entry.name}` did not load: {describe(error)}.")
    return classes, faults


def adapters(host: Host, custom: Sequence[CustomTool] = ()) -> list[Adapter]:
    return [cls(host) for cls in _installed()[0]] + [PlainRuleFile(host, tool) for tool in custom]


def faults() -> list[str]:
    return _installed()[1]
