"""Benchmarks. `python -m benches` gives the headline ratios, and `pytest benches` the time of each stage."""
