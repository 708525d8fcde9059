_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-red-8_vs_6-7
table: winequality-red
size: {rows: 855, features: 11, classes: 2, smallest: 18, largest: 837}
