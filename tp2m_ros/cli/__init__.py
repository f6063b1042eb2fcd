"""The tp2m command."""
