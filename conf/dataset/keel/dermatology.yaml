_target_: skewmetric.datasets.packaged.Keel
name: keel/dermatology
table: dermatology
size: {rows: 358, features: 34, classes: 6, smallest: 20, largest: 111}
