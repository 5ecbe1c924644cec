from pyrope.cli.main import main

main()
