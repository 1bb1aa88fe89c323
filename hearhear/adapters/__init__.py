"""The ways in and out: Discord, Slack, the terminal, the web and the library. Private."""
