_target_: skewmetric.datasets.packaged.Keel
name: keel/page-blocks
table: page-blocks
size: {rows: 5472, features: 10, classes: 5, smallest: 28, largest: 4913}
