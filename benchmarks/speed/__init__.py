"""What hearhear costs beyond the model's own time, as ratios to baselines of the same run."""
