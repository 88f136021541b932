"""Where a box comes from: Docker or bubblewrap."""
