"""For scripts that use the tests' world: what the `home` fixture does for a test."""

import os
from pathlib import Path

_KEPT = ("PATH", "PYTHONPATH", "LANG", "HF_HUB_", "SSL_CERT_", "REQUESTS_CA_", "SAYONCE_MODEL_DIR")


def move_in(folder):
    """Make a home in `folder`, and drop every variable that could lead to the real one."""
    for name in [name for name in os.environ if not name.startswith(_KEPT)]:
        del os.environ[name]
    home = folder.resolve() / "home"
    home.mkdir()
    os.environ.update(HOME=str(home), GIT_CONFIG_NOSYSTEM="1", SAYONCE_PORT="0")
    os.environ.setdefault("SAYONCE_MODEL_DIR", str(Path(__file__).parents[2] / ".venv" / "models"))
    return home
