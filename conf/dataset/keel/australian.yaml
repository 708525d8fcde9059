_target_: skewmetric.datasets.packaged.Keel
name: keel/australian
table: australian
size: {rows: 690, features: 14, classes: 2, smallest: 307, largest: 383}
