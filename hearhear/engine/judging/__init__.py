"""The judge: blind readings, checked quotations, and the verdict that they add up to."""
