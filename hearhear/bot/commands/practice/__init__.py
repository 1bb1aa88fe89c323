"""Commands for those who practise: seats, coaching, records and judging a round."""
