_target_: skewmetric.datasets.packaged.Keel
name: keel/glass-0-1-4-6_vs_2
table: glass
size: {rows: 205, features: 9, classes: 2, smallest: 17, largest: 188}
