"""The papers' experiments, and others that take more than a label and a prediction."""
