_target_: skewmetric.datasets.tables.Isolet
name: isolet4
table: isolet
size: {rows: 1558, features: 617, classes: 26, smallest: 58, largest: 60}
subsets: [4]
