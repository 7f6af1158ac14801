from heat_engine.cli import main

main()
