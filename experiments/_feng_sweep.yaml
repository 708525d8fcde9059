score: f1_macro
datasets: [wine, vehicle, ionosphere]
protocols: [{use: feng_cv, repeats: 2}]
evaluators: [knn1]
