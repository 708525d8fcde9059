_target_: skewmetric.datasets.packaged.Keel
name: keel/wdbc
table: wdbc
size: {rows: 569, features: 30, classes: 2, smallest: 212, largest: 357}
