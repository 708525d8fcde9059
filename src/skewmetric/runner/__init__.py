"""Execute the evaluations that the store lacks, locally or on a cluster."""
