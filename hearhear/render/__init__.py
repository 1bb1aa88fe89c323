"""Turns a debate's data into messages, pictures and files."""
