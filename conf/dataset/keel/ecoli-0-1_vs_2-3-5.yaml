_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-1_vs_2-3-5
table: ecoli
size: {rows: 244, features: 7, classes: 2, smallest: 24, largest: 220}
