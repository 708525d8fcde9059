_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli3
table: ecoli
size: {rows: 336, features: 7, classes: 2, smallest: 35, largest: 301}
