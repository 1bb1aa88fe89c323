"""Handles text: templates, languages, untrusted input and models' prose."""
