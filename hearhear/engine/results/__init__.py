"""Works out who won from the ballots, scores and votes in a log."""
