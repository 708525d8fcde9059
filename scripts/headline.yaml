# Each value is the mean of a column of scores.csv. `make renew-regression` rewrites the values.
# Tolerances allow for rounding that differs between processors and moves a few test rows.
Feng, DMBK on Wine:
  command: dataset=wine protocol=feng_cv learner=dmbk evaluator=knn1
  score: f1
  value: 0.9761
  tolerance: 0.005
Feng, DMBK as published on Glass:
  command: dataset=glass protocol=feng_cv learner=dmbk learner.solver=paper evaluator=knn1
  score: f1
  value: 0.4312
  tolerance: 0.015
Razavi, manifold + DLSR on Vehicle:
  command: dataset=vehicle protocol=razavi learner=manifold_dlsr learner.latent_dim=9 evaluator=knn7
  score: accuracy
  value: 0.7897
  tolerance: 0.004
Razavi, DLSR on Vehicle:
  command: dataset=vehicle protocol=razavi learner=dlsr evaluator=knn7
  score: accuracy
  value: 0.7897
  tolerance: 0.004
BalancedMetric on Vehicle:
  command: dataset=vehicle learner=balanced_metric evaluator=knn7
  score: f1_macro
  value: 0.8058
  tolerance: 0.004
Feng, DMBK on Yale:
  needs: yale
  command: dataset=yale protocol=feng_imbalance protocol.positive_classes=5 protocol.positive_rows=5 protocol.negative_rows=9 learner=dmbk evaluator=knn1
  score: f1
  value: 0.7476
  tolerance: 0.01
Feng, DMBK on ISOLET 1:
  needs: isolet1
  command: dataset=isolet1 protocol=feng_imbalance protocol.positive_classes=10 protocol.positive_rows=10 protocol.negative_rows=20 learner=dmbk evaluator=knn1
  score: f1
  value: 0.8793
  tolerance: 0.005
Razavi, manifold + DLSR on 1% of KDD:
  needs: kddcup99
  command: dataset=kddcup99 protocol=razavi learner=manifold_dlsr learner.latent_dim=10 evaluator=knn7
  score: accuracy
  value: 0.9924
  tolerance: 0.002
