"""Metrics, data set readers, baselines and benchmarks."""
