_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-3-4-6_vs_5
table: ecoli
size: {rows: 205, features: 7, classes: 2, smallest: 20, largest: 185}
