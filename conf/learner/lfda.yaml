_target_: skewmetric.LFDA
