"""Creates, installs and checks the Slack app."""
