"""Models and search, behind the ports of the engine. Private."""
