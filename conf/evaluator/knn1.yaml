_target_: skewmetric.evaluation.classifiers.NeighbourVote
n_neighbors: 1
