"""Curation's place in the pipeline: after reading, before publishing."""

from sayonce.curate import saves
from sayonce.curate.typed import curate_turns
from sayonce.publish.writer import Writer
from sayonce.stage import Stage


class Curation(Stage):
    def step(self, writer: Writer) -> bool:
        if curate_turns(self.context):
            return True
        saves.recheck(self.context)
        return False
