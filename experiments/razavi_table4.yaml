defaults: [_razavi, _self_]
title: Razavi's Table 4, specificity with 7NN
report: {_target_: skewmetric.papers.razavi.tables.report_score_table, table: 4}
