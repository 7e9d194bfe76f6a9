"""Plans, handoffs and decision records."""
