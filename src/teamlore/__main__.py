from teamlore.cli.main import main

main()
