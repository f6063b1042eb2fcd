"""The stages from an image to posed objects."""
