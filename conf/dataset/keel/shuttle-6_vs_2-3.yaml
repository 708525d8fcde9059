_target_: skewmetric.datasets.packaged.Keel
name: keel/shuttle-6_vs_2-3
table: shuttle
size: {rows: 230, features: 9, classes: 2, smallest: 10, largest: 220}
