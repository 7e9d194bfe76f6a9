"""The `sayonce` program."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # An assistant waits for its hook, and click alone takes longer to import than a hook may.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from sayonce.hook import run

        run(arguments[1:])
        return
    from sayonce.cli.main import cli

    cli(prog_name="sayonce")


if __name__ == "__main__":
    main()
