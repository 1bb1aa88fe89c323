"""The model vendors' APIs, one module each, and the parts that they share."""
