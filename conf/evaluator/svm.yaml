_target_: skewmetric.evaluation.classifiers.KernelSVM
C: 1.0
gamma: scale
max_rows: 50000
