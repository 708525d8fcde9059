title: Feng's Table XIII
report: {_target_: skewmetric.papers.feng.lambda_sweep.report_lambda_sweep, published_lambda: 0.05}
score: accuracy
datasets: [yale]
protocols: [{use: feng_imbalance, name: 5 and 9}]
evaluators: [knn1]
learners:
  - euclidean
  - {use: dmbk, name: dmbk_start, max_iter: 0}
  - {use: dmbk, name: dmbk_paper, solver: paper, sweep: &lambdas {lam: [0, 0.001, 0.01, 0.05, 0.3, 1, 3, 10, 100]}}
  - {use: dmbk, sweep: *lambdas}
