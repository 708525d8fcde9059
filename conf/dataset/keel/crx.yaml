_target_: skewmetric.datasets.packaged.Keel
name: keel/crx
table: crx
size: {rows: 653, features: 15, classes: 2, smallest: 296, largest: 357}
