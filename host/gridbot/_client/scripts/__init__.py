"""Running a user's script: on the PC, or checked, rewritten and sent to a board."""
