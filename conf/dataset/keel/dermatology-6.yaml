_target_: skewmetric.datasets.packaged.Keel
name: keel/dermatology-6
table: dermatology
size: {rows: 358, features: 34, classes: 2, smallest: 20, largest: 338}
