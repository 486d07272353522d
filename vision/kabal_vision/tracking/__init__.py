"""Over time: when the table is at rest, and where a known game lies in the next frame."""
