_target_: skewmetric.datasets.packaged.Keel
name: keel/poker-8-9_vs_6
table: poker
size: {rows: 1485, features: 10, classes: 2, smallest: 25, largest: 1460}
