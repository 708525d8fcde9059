_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli1
table: ecoli
size: {rows: 336, features: 7, classes: 2, smallest: 77, largest: 259}
