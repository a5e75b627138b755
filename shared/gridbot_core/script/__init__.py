"""The calls that a user's program makes, the same on a PC and on a board."""
