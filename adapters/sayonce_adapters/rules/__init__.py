"""Rule files as people write them, turned into statements that stand alone."""
