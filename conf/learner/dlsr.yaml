_target_: skewmetric.DLSR
lam: 1.0
search:
  lam: [1.0, 10.0, 100.0]
