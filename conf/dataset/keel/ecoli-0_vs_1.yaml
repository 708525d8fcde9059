_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0_vs_1
table: ecoli
size: {rows: 220, features: 7, classes: 2, smallest: 77, largest: 143}
