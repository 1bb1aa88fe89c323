"""One debate's data: its options, its plan, its log and what is due next."""
