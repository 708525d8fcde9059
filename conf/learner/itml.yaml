_target_: skewmetric.ITML
n_constraints: null
max_iter: 1000
tol: 0.001
