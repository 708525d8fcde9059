_target_: skewmetric.NCA
