"""Training shapes and the renderer."""
