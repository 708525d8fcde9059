_target_: skewmetric.IML
