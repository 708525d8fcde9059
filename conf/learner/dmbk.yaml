_target_: skewmetric.DMBK
lam: 0.05
n_components: null
solver: validated
search:
  lam: [0.05, 0.0, 0.2]
