"""A game of chips in which two robots are the chips."""
