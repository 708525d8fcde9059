_target_: imblearn.under_sampling.TomekLinks
