_target_: skewmetric.datasets.tables.Isolet
name: isolet5
table: isolet
size: {rows: 1559, features: 617, classes: 26, smallest: 59, largest: 60}
subsets: [5]
