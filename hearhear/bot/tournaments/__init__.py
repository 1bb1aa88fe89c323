"""A class tournament in one channel: entrants, draws, rooms and standings."""
