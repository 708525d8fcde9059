# docs/configuration.md explains every key.
defaults:
  - dataset: wine
  - sampler: none
  - learner: balanced_metric
  - evaluator: knn7
  - protocol: cv5
  - _self_

seed: 0
n_jobs: -1         # -1: every core
output: null       # null: a directory under outputs/, named after the settings
score: f1_macro    # ranks pipelines, and selects among a search's candidates
tune: false        # search each learner's grid by inner cross-validation
save_model: false  # refit the best pipeline on all rows, as model.skops
timed: false       # one fit at a time, sharing nothing, for comparing fit times
scheduler: null    # address of a Dask scheduler
cluster_jobs: 16   # maximum number of jobs for a Hydra launcher

# The threshold for the positive classes. With all null, a pipeline predicts by its own rule.
decision:
  min_recall: null
  min_precision: null
  false_negative_cost: null  # relative to one false positive

# An experiment or the command line sets the rest. Each list replaces its group above.
experiment: null
title: null
suite: null
datasets: null
samplers: null
learners: null
evaluators: null
protocols: null
grids: null
report: null
