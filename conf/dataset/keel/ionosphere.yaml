_target_: skewmetric.datasets.packaged.Keel
name: keel/ionosphere
table: ionosphere
size: {rows: 351, features: 33, classes: 2, smallest: 126, largest: 225}
