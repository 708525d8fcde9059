_target_: imblearn.over_sampling.BorderlineSMOTE
k_neighbors: 5
m_neighbors: 10
balanced_class_size: largest
