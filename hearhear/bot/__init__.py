"""The chat application, free of any platform. Private."""
