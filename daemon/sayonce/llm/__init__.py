"""The optional language model that judges what is in the inbox."""
