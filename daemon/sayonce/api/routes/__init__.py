"""The operations, one module for each subject. Importing a module registers its routes."""

from sayonce.api.routes import daemon, memories, projects, search, sessions

__all__ = ["daemon", "memories", "projects", "search", "sessions"]
