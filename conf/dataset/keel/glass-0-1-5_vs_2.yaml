_target_: skewmetric.datasets.packaged.Keel
name: keel/glass-0-1-5_vs_2
table: glass
size: {rows: 172, features: 9, classes: 2, smallest: 17, largest: 155}
