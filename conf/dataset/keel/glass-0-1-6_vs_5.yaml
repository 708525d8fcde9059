_target_: skewmetric.datasets.packaged.Keel
name: keel/glass-0-1-6_vs_5
table: glass
size: {rows: 184, features: 9, classes: 2, smallest: 9, largest: 175}
