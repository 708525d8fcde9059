_target_: skewmetric.learners.metric_learn_rca.SizedRCA
