_target_: skewmetric.datasets.packaged.Keel
name: keel/cleveland
table: cleveland
size: {rows: 297, features: 13, classes: 5, smallest: 13, largest: 160}
