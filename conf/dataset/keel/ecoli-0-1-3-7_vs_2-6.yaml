_target_: skewmetric.datasets.packaged.Keel
name: keel/ecoli-0-1-3-7_vs_2-6
table: ecoli
size: {rows: 281, features: 7, classes: 2, smallest: 7, largest: 274}
