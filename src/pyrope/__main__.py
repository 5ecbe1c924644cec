from pyrope.commands.cli.main import main

main()
