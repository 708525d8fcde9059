_target_: skewmetric.CMM
