"""Find what was said before."""
