_target_: skewmetric.datasets.packaged.Keel
name: keel/poker-9_vs_7
table: poker
size: {rows: 244, features: 10, classes: 2, smallest: 8, largest: 236}
