_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-red-8_vs_6
table: winequality-red
size: {rows: 656, features: 11, classes: 2, smallest: 18, largest: 638}
