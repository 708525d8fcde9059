_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-1-4-6_vs_5
table: ecoli
size: {rows: 280, features: 6, classes: 2, smallest: 20, largest: 260}
