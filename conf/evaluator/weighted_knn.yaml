# Each class's votes are divided by the square root of its size.
_target_: skewmetric.evaluation.classifiers.NeighbourVote
n_neighbors: 7
weighted: true
