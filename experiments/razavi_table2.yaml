defaults: [_razavi, _self_]
title: Razavi's Table 2, accuracy with 7NN
report: {_target_: skewmetric.papers.razavi.tables.report_score_table, table: 2}
