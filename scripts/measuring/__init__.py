"""The benchmark. scripts/benchmark.py prepares the environments and starts this."""
