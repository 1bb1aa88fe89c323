from hearhear.adapters.terminal import main

main()
