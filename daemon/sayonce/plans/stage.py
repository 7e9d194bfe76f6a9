from sayonce.publish.writer import Writer
from sayonce.stage import Stage


class Plans(Stage):
    def preview(self, writer: Writer) -> None:
        """Give the writer what a pass would write. The ledger is rolled back afterwards."""
