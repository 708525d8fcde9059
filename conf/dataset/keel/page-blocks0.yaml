_target_: skewmetric.datasets.packaged.Keel
name: keel/page-blocks0
table: page-blocks
size: {rows: 5472, features: 10, classes: 2, smallest: 559, largest: 4913}
