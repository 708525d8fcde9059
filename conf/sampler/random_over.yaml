_target_: imblearn.over_sampling.RandomOverSampler
evens_to: largest
