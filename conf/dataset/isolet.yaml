_target_: skewmetric.datasets.tables.Isolet
name: isolet
table: isolet
size: {rows: 7797, features: 617, classes: 26, smallest: 298, largest: 300}
subsets: [1, 2, 3, 4, 5]
