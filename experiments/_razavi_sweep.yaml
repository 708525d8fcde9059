score: accuracy
datasets: [wine, vehicle, ionosphere]
protocols: [razavi]
evaluators: [knn7]
