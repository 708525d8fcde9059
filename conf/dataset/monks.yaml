_target_: skewmetric.datasets.tables.ExternalText
name: monks
size: {rows: 124, features: 6, classes: 2, smallest: 62, largest: 62}
credit: Thrun et al. 1991
terms: cite the donors
folder: monks
url: https://archive.ics.uci.edu/ml/machine-learning-databases/monks-problems/monks-1.train
file: monks-1.train
checksum: sha256:d9c328b6f0e095ab10f7bc8468f1d2141f3d08be73e665c3bf0a62994c922606
separator: \s+
columns: [class, a1, a2, a3, a4, a5, a6, id]
target: class
drop: [id]
