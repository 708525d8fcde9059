_target_: metric_learn.LMNN
n_neighbors: 3
# metric-learn raises an error for a class with fewer than n_neighbors rows.
min_class_size: 3
