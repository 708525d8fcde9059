_target_: imblearn.combine.SMOTEENN
smote:
  _target_: imblearn.over_sampling.SMOTE
  k_neighbors: 5
balanced_class_size: largest
