"""Posting a debate's log to a chat platform, each message once and in order."""
