_target_: imblearn.under_sampling.RandomUnderSampler
evens_to: smallest
