from rotext.cli import main

main()
