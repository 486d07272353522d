"""Renders scenes, trains the finder and the namer on them, and exports both."""

import os

# Before anything here imports ONNX Runtime, whose telemetry starts with it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
