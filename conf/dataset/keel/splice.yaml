_target_: skewmetric.datasets.packaged.Keel
name: keel/splice
table: splice
size: {rows: 3190, features: 60, classes: 3, smallest: 767, largest: 1655}
