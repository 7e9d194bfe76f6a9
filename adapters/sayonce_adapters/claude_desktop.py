"""Claude Desktop. It has no rule files and keeps no chats on disk, so MCP is all it gets."""

from collections.abc import Sequence
from pathlib import Path

from sayonce_adapters.adapter import Adapter
from sayonce_adapters.connections import Entry, Launch, mcp_server


class ClaudeDesktop(Adapter):
    name = "claude-desktop"
    title = "Claude Desktop"
    variables = ("XDG_CONFIG_HOME", "APPDATA")

    @property
    def _folder(self) -> Path:
        return self.host.app_data / "Claude"

    def signs(self, root: Path | None) -> Sequence[Path]:
        return [] if root else [self._folder]

    def entries(self, launch: Launch) -> Sequence[Entry]:
        return [mcp_server(self._folder / "claude_desktop_config.json", launch)]
