"""Asks a judge for a ballot or an answer, without names, and checks its quotations."""
