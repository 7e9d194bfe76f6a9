"""Where the editors built on VS Code keep their data, and which folder a workspace is."""

import re
from pathlib import Path
from urllib.parse import unquote

from sayonce_adapters.host import Host
from sayonce_adapters.tool_settings import json_settings
from sayonce_adapters.turns import absolute
from sayonce_adapters.whole import mappings, stripped

EDITOR_VARIABLES = ("XDG_CONFIG_HOME", "APPDATA", "VSCODE_PORTABLE")


def user_folders(host: Host, *forks: str) -> list[Path]:
    folders = [host.app_data / name for name in ("Code", "Code - Insiders", "VSCodium", *forks)]
    folders.append(host.home / ".vscode-server/data")
    if portable := host.environment.get("VSCODE_PORTABLE"):
        folders.append(host.expand(portable) / "user-data")
    return [folder / "User" for folder in folders]


def local_path(value: object) -> str:
    """The absolute path that a path, a URI or a serialised URI names. Empty for a remote one."""
    if isinstance(value, dict):
        if value.get("scheme", "file") != "file":
            return ""
        path = stripped(value.get("fsPath") or value.get("path"))
        path = path or local_path(value.get("external"))
    elif (path := stripped(value)).startswith("file://"):
        path = unquote(path[7:] if path[7:8] == "/" else path[5:])
    path = path[1:] if re.match(r"/[A-Za-z]:", path) else path
    return absolute(path)


def workspace_folder(storage: Path) -> str:
    """The folder of `workspaceStorage/<id>`; the first, if the workspace has several."""
    workspace = json_settings(storage / "workspace.json")
    if not (file := local_path(workspace.get("workspace"))):
        return local_path(workspace.get("folder"))
    try:
        first = mappings(json_settings(Path(file)).get("folders"))[0]
        named = local_path(first.get("uri") or first.get("path"))
        return named or str((Path(file).parent / first["path"]).resolve())
    except (OSError, ValueError, LookupError, TypeError):
        return ""
