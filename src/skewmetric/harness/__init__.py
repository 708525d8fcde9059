"""Plan a run, execute it, refit the best pipeline and write the outputs."""
