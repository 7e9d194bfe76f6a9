"""The `sayonce` program."""


def main() -> None:
    from sayonce.cli.main import cli

    cli(prog_name="sayonce")


if __name__ == "__main__":
    main()
