"""Decide what is worth remembering, and what no longer is."""
