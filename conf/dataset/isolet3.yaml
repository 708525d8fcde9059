_target_: skewmetric.datasets.tables.Isolet
name: isolet3
table: isolet
size: {rows: 1560, features: 617, classes: 26, smallest: 60, largest: 60}
subsets: [3]
