"""Check the LLC features of Caltech-101 against the level that the literature reports.

A linear SVM trains on 30 images per class and is tested on all the others. The exit status is 1 if
the mean recall per class is below 65%.
"""

import sys
from pathlib import Path

import numpy as np
from hydra.utils import instantiate
from omegaconf import OmegaConf
from sklearn.metrics import balanced_accuracy_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

CONFIG_PATH = Path(__file__).parents[1] / "conf" / "dataset" / "caltech101.yaml"
TRAIN_SIZE_PER_CLASS = 30
SPLIT_COUNT = 3
MIN_RECALL = 0.65


def compute_mean_recall(X: np.ndarray, y: np.ndarray, seed: int) -> float:
    shuffled = np.random.default_rng(seed).permutation(len(y))
    train = np.concatenate(
        [shuffled[y[shuffled] == label][:TRAIN_SIZE_PER_CLASS] for label in np.unique(y)]
    )
    test = np.setdiff1d(shuffled, train)
    kernel = (X @ X[train].T).astype(float)
    svm = OneVsRestClassifier(SVC(kernel="precomputed", C=10)).fit(kernel[train], y[train])
    return balanced_accuracy_score(y[test], svm.predict(kernel[test]))


def main() -> int:
    dataset = instantiate(OmegaConf.load(CONFIG_PATH), _convert_="all").load()
    recalls = [compute_mean_recall(dataset.X, dataset.y, seed) for seed in range(SPLIT_COUNT)]
    print(
        f"Mean recall per class over {SPLIT_COUNT} splits: {np.mean(recalls):.1%} "
        f"(from {min(recalls):.1%} to {max(recalls):.1%}); the minimum is {MIN_RECALL:.0%}."
    )
    return int(np.mean(recalls) < MIN_RECALL)


if __name__ == "__main__":
    sys.exit(main())
