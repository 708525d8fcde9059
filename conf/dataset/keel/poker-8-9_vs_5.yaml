_target_: skewmetric.datasets.packaged.Keel
name: keel/poker-8-9_vs_5
table: poker
size: {rows: 2075, features: 10, classes: 2, smallest: 25, largest: 2050}
