"""Stand-in services and processes, shared by the tests and the benchmarks."""
