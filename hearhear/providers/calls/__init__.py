"""Makes model calls: time-outs, retries, fallback and a fair share of concurrency."""
