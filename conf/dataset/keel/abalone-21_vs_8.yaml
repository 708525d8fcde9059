_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone-21_vs_8
table: abalone
size: {rows: 581, features: 8, classes: 2, smallest: 14, largest: 567}
