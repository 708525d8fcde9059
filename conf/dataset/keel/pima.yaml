_target_: skewmetric.datasets.packaged.Keel
name: keel/pima
table: pima
size: {rows: 768, features: 8, classes: 2, smallest: 268, largest: 500}
