_target_: skewmetric.LMNN
n_neighbors: 3
search:
  n_neighbors: [3, 7]
