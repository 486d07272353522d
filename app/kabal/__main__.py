from kabal.cli import main

main(prog_name="kabal")
