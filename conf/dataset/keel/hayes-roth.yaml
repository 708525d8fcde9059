_target_: skewmetric.datasets.packaged.Keel
name: keel/hayes-roth
table: hayes-roth
size: {rows: 160, features: 4, classes: 3, smallest: 31, largest: 65}
