import sys


def main() -> None:
    try:
        from kabal import cli

        cli.main(prog_name="kabal")
    except KeyboardInterrupt:  # before the command line has loaded
        from kabal.wording.language import of_system, phrasebook

        sys.exit(phrasebook(of_system())["terminal"]["interrupted"])


if __name__ == "__main__":
    main()
