from sayonce.stage import Stage


class Briefings(Stage):
    pass
