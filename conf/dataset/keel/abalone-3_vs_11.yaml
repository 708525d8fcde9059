_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone-3_vs_11
table: abalone
size: {rows: 502, features: 8, classes: 2, smallest: 15, largest: 487}
