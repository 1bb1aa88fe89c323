"""The ways in and out: Discord, Slack, the terminal and the web. Private."""
