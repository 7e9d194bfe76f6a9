"""Choose each tool's slice, write it, and read hand edits back."""
