defaults: [_razavi, _self_]
title: Razavi's Table 1, the datasets
report: {_target_: skewmetric.papers.razavi.datasets.report_datasets}
learners: []
