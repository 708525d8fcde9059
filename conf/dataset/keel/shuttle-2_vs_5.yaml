_target_: skewmetric.datasets.packaged.Keel
name: keel/shuttle-2_vs_5
table: shuttle
size: {rows: 3316, features: 9, classes: 2, smallest: 49, largest: 3267}
