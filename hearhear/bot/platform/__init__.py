"""What the bot needs from a chat platform, and who is asking from where."""
