"""What a member learns from their debates: coaching on one, and marks over many."""
