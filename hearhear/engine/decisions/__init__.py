"""Decision memos: weighing the options, tracing the figures, and the memo's text."""
