_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-white-3_vs_7
table: winequality-white
size: {rows: 900, features: 11, classes: 2, smallest: 20, largest: 880}
