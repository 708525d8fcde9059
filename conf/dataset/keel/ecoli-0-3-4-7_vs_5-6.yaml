_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-3-4-7_vs_5-6
table: ecoli
size: {rows: 257, features: 7, classes: 2, smallest: 25, largest: 232}
