_target_: skewmetric.datasets.packaged.Keel
name: keel/lymphography
table: lymphography
size: {rows: 148, features: 18, classes: 4, smallest: 2, largest: 81}
