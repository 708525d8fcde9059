_target_: sklearn.linear_model.LogisticRegression
class_weight: balanced
max_iter: 1000
