"""Watch the tools' files, read what changed, find its project and redact it."""
