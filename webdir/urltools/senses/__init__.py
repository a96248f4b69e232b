"""Learning what an ambiguous term means from labelled examples, and turning that into rules."""
