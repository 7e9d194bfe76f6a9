"""The HTTP interface. Every operation is written once, here."""
