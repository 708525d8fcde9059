_target_: skewmetric.datasets.packaged.Keel
name: keel/page-blocks-1-3_vs_4
table: page-blocks
size: {rows: 472, features: 10, classes: 2, smallest: 28, largest: 444}
