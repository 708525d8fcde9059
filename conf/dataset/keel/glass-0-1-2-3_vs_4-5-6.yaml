_target_: skewmetric.datasets.packaged.Keel
name: keel/glass-0-1-2-3_vs_4-5-6
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 51, largest: 163}
