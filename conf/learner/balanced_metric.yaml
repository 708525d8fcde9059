_target_: skewmetric.BalancedMetric
