_target_: skewmetric.KernelMetric
