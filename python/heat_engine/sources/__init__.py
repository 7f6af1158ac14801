"""Where snapshots come from. No source imports another."""
