"""Reference implementations, datasets and learners, shared by the tests and the benchmarks."""
