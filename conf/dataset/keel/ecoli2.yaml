_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli2
table: ecoli
size: {rows: 336, features: 7, classes: 2, smallest: 52, largest: 284}
