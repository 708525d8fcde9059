_target_: skewmetric.datasets.packaged.Keel
name: keel/poker-8_vs_6
table: poker
size: {rows: 1477, features: 10, classes: 2, smallest: 17, largest: 1460}
