"""What a debate is. Private: it knows no platform, SDK or database."""
