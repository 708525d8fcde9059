_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli4
table: ecoli
size: {rows: 336, features: 7, classes: 2, smallest: 20, largest: 316}
