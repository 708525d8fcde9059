_target_: skewmetric.Xing
search:
  penalty: [1.0, 0.25, 4.0]
