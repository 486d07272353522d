"""Stage 1: frames, from picture files, videos, recordings and cameras."""
